"""Rigorous values of integrals: in closed form where there is one, and else by quadrature in balls."""
