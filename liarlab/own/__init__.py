"""A contract of your own, on your own service: `lab.Contract`."""
