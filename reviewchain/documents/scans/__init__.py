"""Pictures of text: telling them from photographs and plans, and recognising their words."""
