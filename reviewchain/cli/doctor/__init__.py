"""The checks of `reviewchain doctor`."""
