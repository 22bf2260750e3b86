"""Sessions: who is attached, what each has edited, and whose a call is."""
