schema: ai-repository/v1
