"""The chat face: each capability's commands, phrases, buttons, model tools and wording."""
