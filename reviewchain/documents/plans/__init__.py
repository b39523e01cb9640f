"""Finding the plans among a folder's drawings and reports, and drawing them for the model."""
