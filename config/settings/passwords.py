"""How passwords are hashed: by the first of these. The others only check hashes that exist."""

PASSWORD_HASHERS = [
    "accounts.auth.hashers.Argon2idHasher",
    "accounts.auth.hashers.PBKDF2Hasher",
    "django.contrib.auth.hashers.PBKDF2SHA1PasswordHasher",
    "django.contrib.auth.hashers.BCryptSHA256PasswordHasher",
    "django.contrib.auth.hashers.ScryptPasswordHasher",
]
