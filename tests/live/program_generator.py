"""Random R programs of assignments, copies, loops, functions and indexing."""

import random
import re

NUMBERS = ("n", "k.1", "k_1", "lambda")
VECTORS = ("x", "y", "r", "c")
OPENING = """\
n <- 3; k.1 <- 0.5; k_1 <- 2L; lambda <- -1
x <- c(4, 8, 15, 16); y <- x; r <- 1:5; c <- c(a = 1, b = 2, c = 3)
box <- list(p = x, q = list(w = y)); m <- matrix(1:6, 2); d <- data.frame(u = 1:3, v = c(2.5, 0, -1))
"""
CLOSING = "c(n, k.1, k_1, lambda); x; y; r; c; box; m; d\n"


def program(seed):
    writer = Writer(random.Random(seed))
    return OPENING + "".join(writer.top_level() + "\n" for _ in range(writer.random.randint(6, 14))) + CLOSING


class Writer:
    def __init__(self, random):
        self.random = random
        self.numbers, self.vectors = list(NUMBERS), list(VECTORS)
        self.functions = []
        self.in_function = False

    def fill(self, templates, depth):
        """One of the templates, with each N a number, V a vector, I a position, T a test and S some statements."""
        makers = {
            "N": lambda: self.number(depth - 1),
            "V": lambda: self.vector(depth - 1),
            "T": lambda: self.test(depth - 1),
            "S": lambda: "; ".join(self.statement(depth - 1) for _ in range(self.random.randint(1, 3))),
            "I": lambda: self.random.choice(["1", "2", "3", "2L", "1.9"]),
            "A": lambda: self.random.choice(NUMBERS),
            "B": lambda: self.random.choice(self.vectors),
            "O": lambda: self.random.choice(["+", "-", "*", "/"]),
            "F": lambda: self.random.choice(self.functions),
            "G": lambda: self.random.choice(["<-", "<-", "<<-"] if self.in_function else ["<-", "<-", "="]),
        }
        usable = [template for template in templates if self.functions or "@F" not in template]
        first, *rest = self.random.choice(usable).split("@")
        return first + "".join(makers[part[0]]() + part[1:] for part in rest)

    def number(self, depth):
        if depth <= 0:
            return self.random.choice([*self.numbers, "0", "1", "2", "7", "0.5", "2.5", "3L", "TRUE"])
        return self.fill(
            [
                "@N",
                "@N @O @N",
                "(@N @O @N)",
                "-@N",
                "(@N)^2",
                "@N %% 3",
                "@N %/% 2",
                "sum(@V)",
                "length(@V)",
                "@B[@I]",
                "box$p[@I]",
                "m[2, @I]",
                "d$v[@I]",
                "(if (@T) @N else @N)",
                "(@T)",
                "sum(@F(@V, @N))",
            ],
            depth,
        )

    def vector(self, depth):
        if depth <= 0:
            return self.random.choice([*self.vectors, *self.vectors, "box$p", "box$q$w", "d$v", "m[1, ]"])
        return self.fill(
            [
                "@V",
                "@V",
                "@V",
                "c(@N, @N, @N)",
                "(@V @O @N)",
                "(@N @O @V)",
                "rev(@V)",
                "c(@V, @N)",
                "(1:3 - @N)",
                "@B[c(3, 1, 2)]",
                "c(@B[-1], 1)",
                "rep(@N, 3)",
                "sapply(1:3, function(j) j * @N)",
                "@F(@V, @N)",
                "@F(by = @N, @V)",
                "@F(@V)",
                "(if (@T) @V else @V)",
                "round(runif(3) * 10)",
            ],
            depth,
        )

    def test(self, depth):
        return self.fill(
            [
                "isTRUE(@N > @N)",
                "isTRUE(@N == @N)",
                "isTRUE(!@N)",
                "isTRUE(@N & @N)",
                "length(@V) > 3",
                "any(is.na(@V))",
                "is.na(@N) || length(@V) < 4",
                "!is.na(@N) && length(@V) != 3",
                "isTRUE(!@N < @N | @N)",
            ],
            depth,
        )

    def statement(self, depth):
        simple = ["@A @G @N", "@B @G @B", "@B @G @V", "@B <- @B <- @V", "@V -> @B", "print(@V)", "print(@N)"]
        simple += ["@B[@I] @G @N", "@B[@I] @G @N", "@B[5] @G @N", "@B[-1] @G @N", "@B[[@I]] @G @N", "@B[2:3] @G @N"]
        simple += ["box$p @G @V", "box$p[@I] @G @N", "box$q$w[@I] @G @N", 'box[["q"]]$w @G @V', "m[2, @I] @G @N"]
        simple += ["d$v[@I] @G @N", 'd[@I, "u"] @G @N', 'names(@B)[1] @G "first"', 'cat(@N, @V, "\\n")']
        simple += ["kept <- box; kept$p[1] <- @N; print(kept$p)", "grown <- @N; grown[3] <- @N; print(grown)"]
        compound = ["if (@T) { @S }", "if (@T) { @S } else { @S }", "for (n in 1:2) { @S }"]
        compound += ["for (k.1 in head(@V, 3)) { if (@T) next; @S }", "repeat { @S; break }"]
        return self.fill(compound if depth > 0 and self.random.random() < 0.25 else simple, max(depth, 0) + 1)

    def function(self):
        self.in_function = True
        self.numbers.append("by")
        self.vectors.append("v")
        default = self.random.choice(["1", "length(v)", "n", "0"])
        body = self.fill(["@S; @V", "@V", "if (@T) return(@V); @S; v", "v[@I] <- by; @S; v", "@S; invisible(@V)"], 2)
        self.in_function = False
        self.numbers.pop()
        self.vectors.pop()
        body = re.sub(r"(\bv\b[^ ]*) <<-", r"\1 <-", body)
        self.functions.append(f"f{len(self.functions)}")
        # The arguments are used at once. R would otherwise read them after the function has changed a variable.
        return f"{self.functions[-1]} <- function(v, by = {default}) {{ length(v) + by; {body} }}"

    def top_level(self):
        choice = self.random.random()
        if choice < 0.2:
            return self.function()
        return self.fill(["@V", "@N"], 3) if choice < 0.35 else self.statement(1)
