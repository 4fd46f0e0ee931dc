"""What editors' decisions make of the engine's draft. Start at `edited_story`."""
