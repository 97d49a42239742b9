"""Who gets in: who may make an account, and what a stranger may see."""
