"""This package asks a judge model whether a reply is safe, and reads its verdict."""
