"""Jobs: pricing them, starting them, following them, and saying how they went."""
