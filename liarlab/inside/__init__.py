"""What runs inside someone else's tests.

Their Python may be 3.10 and have no Liarlab. So this package is copied there under another name,
and imports only itself, the standard library and pytest.
"""
