"""Links that let newcomers sign up."""
