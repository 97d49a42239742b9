"""Password hashes, worked out in a helper of their own, one at a time and at low priority."""

from django.contrib.auth import hashers

from core.offload import pools


class Argon2idHasher(hashers.Argon2PasswordHasher):
    """At OWASP's settings. Django's own take five times the memory and six times as long."""

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1

    def encode(self, password: str, salt: str) -> str:
        stock = hashers.Argon2PasswordHasher()
        vars(stock).update(
            time_cost=self.time_cost, memory_cost=self.memory_cost, parallelism=self.parallelism
        )
        return pools.passwords.run_blocking(type(stock).encode, stock, password, salt)

    def verify(self, password: str, encoded: str) -> bool:
        stock = hashers.Argon2PasswordHasher()
        return pools.passwords.run_blocking(type(stock).verify, stock, password, encoded)


class PBKDF2Hasher(hashers.PBKDF2PasswordHasher):
    """For the hashes of accounts that have not signed in since Argon2id took over."""

    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        stock = hashers.PBKDF2PasswordHasher()
        return pools.passwords.run_blocking(type(stock).encode, stock, password, salt, iterations)
