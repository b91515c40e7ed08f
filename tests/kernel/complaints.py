"""The requirements in a trusted module, so that a test can ask for a refusal by each."""

import ast
import inspect


def complaints(*modules):
    nodes = (node for module in modules for node in ast.walk(ast.parse(inspect.getsource(module))))
    calls = (node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "require")
    return {ast.unparse(call.args[1]).strip("'") for call in calls}
