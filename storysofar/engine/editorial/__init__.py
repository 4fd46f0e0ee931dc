"""Applying editors' decisions to the engine's draft. Start at `edited_story`."""
