"""What a session should take up: the next task, and the handovers and questions that go with it."""
