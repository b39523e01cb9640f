"""What a volunteer sends, and the sheet to go through first. Workers and hosts load none of it."""
