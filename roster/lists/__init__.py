"""From a class list, as typed, pasted or saved, to the accounts that it would make."""
