"""For your own service: `lab.Contract`, and the test file that `lab.save_tests` writes."""
