"""What keeps foreign objects out of the kernel: a base class for its values, and exact checks of arguments.

A name that starts with an underscore is private to derive.kernel, and may be shared between its modules.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from inspect import CO_VARARGS, get_annotations
from itertools import repeat
from operator import call, is_
from types import UnionType
from typing import Any, NoReturn, Self, TypeVar, cast, get_args, get_origin

from derive.language import ONE, Node, Shape, Size
from derive.session import cached, stop_if_cancelled

F = TypeVar("F", bound=Callable[..., Any])
TypeTest = Callable[[Any], bool]


class Sealed:
    """A value that only the kernel makes. It cannot be constructed, subclassed, changed or pickled."""

    __slots__ = ()

    def __new__(cls, *_: object, **__: object) -> Self:
        raise TypeError(f"only the kernel can make a {cls.__name__}")

    def __init_subclass__(cls) -> None:
        if any(base is not Sealed and issubclass(base, Sealed) for base in cls.__bases__):
            raise TypeError("a class of the kernel cannot be subclassed")

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be changed or pickled")

    __setattr__ = __delattr__ = __reduce__ = __reduce_ex__ = __getstate__ = _refuse

    def __copy__(self, _: object = None) -> Self:
        return self

    __deepcopy__ = __copy__


def memoized(maxsize: int) -> Callable[[F], F]:
    """A cache of the session that refuses arguments whose types are not exactly those annotated.

    Otherwise an object that claims to equal A could store its own result under the key A. Only a miss is
    tested: a hit returns the result for arguments that have passed.
    """

    def decorate(compute: F) -> F:
        accepts = parameter_test(compute)

        @wraps(compute)
        def tested(*arguments: Any) -> Any:
            stop_if_cancelled()
            if not accepts(arguments):
                raise TypeError(f"an argument of {compute.__name__} is not well formed")
            return compute(*arguments)

        return cast(F, cached(maxsize)(tested))

    return decorate


def parameter_test(function: Callable[..., Any]) -> TypeTest:
    """Tests a tuple of all the arguments against the function's annotations."""
    hints = [hint for name, hint in get_annotations(function, eval_str=True).items() if name != "return"]
    return _tuple_test(*hints, ...) if function.__code__.co_flags & CO_VARARGS else _tuple_test(*hints)


def type_test(hint: Any) -> TypeTest:
    """No subclass passes, as it may override anything: a letter is not an `int`, nor a size a `tuple`."""
    if get_origin(hint) is tuple:
        return _tuple_test(*get_args(hint))
    if isinstance(hint, UnionType):
        options = [*map(type_test, get_args(hint))]
        return lambda value: any(option(value) for option in options)
    if hint is Hashable:  # the label of a letter, which the theory that makes the letter has tested
        return lambda _: True
    if issubclass(hint, Node):  # any term of the language, which equals only itself
        return lambda v: issubclass(type(v), hint) and cast(Any, type(v)).__eq__ is object.__eq__
    return {Size: _is_size, Shape: _is_shape}.get(hint, lambda value: type(value) is hint)


def _tuple_test(*hints: Any) -> TypeTest:
    """After `...` the last type may occur any number of times, also not at all."""
    tests = [type_test(hint) for hint in hints if hint is not ...]
    if hints[-1:] != (...,):
        return lambda v: type(v) is tuple and len(v) == len(tests) and all(map(call, tests, v))
    repeated, fixed = tests.pop(), len(tests)
    if not fixed and issubclass(type(kind := hints[0]), type) and issubclass(kind, Sealed):
        kinds = repeat(kind)  # the same test as below, with no Python call for each item
        return lambda v: type(v) is tuple and all(map(is_, map(type, v), kinds))
    if not fixed:
        return lambda v: type(v) is tuple and all(map(repeated, v))
    first = _tuple_test(*hints[:fixed])
    return lambda v: type(v) is tuple and first(v[:fixed]) and all(map(repeated, v[fixed:]))


def _is_shape(shape: Any) -> bool:
    return type(shape) is Shape and len(shape) == 2 and _is_size(shape[0]) and _is_size(shape[1])


def _is_size(size: Any) -> bool:
    """A size must be in normal form: 1 + 1 is refused, and 2 is not."""
    if size is ONE:
        return True
    if type(size) is not Size:
        return False
    for term in size:
        if type(term) is not tuple or type(term[0]) is not tuple or type(term[1]) is not int:
            return False
        for name in term[0]:
            if type(name) is not str:
                return False
    is_plain = len(size) == 1 and len(term) == 2 and len(term[0]) < 2 and term[1] != 0
    return is_plain or size.times(ONE) == size
