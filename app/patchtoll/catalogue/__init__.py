"""What each test and each flaw is: data, no behaviour."""
