"""Installing packages from a repository that these tests serve on the loopback interface."""

import gzip
import hashlib
import io
import os
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from rstyle import data, install_packages, r, read_csv
from rstyle.datasets import archives, index, mirrors
from rstyle.runtime.progress import Progress

WORKSPACE = (Path(__file__).parent / "objects.RData").read_bytes()
HEIGHTS = b"mother daughter kind\n60 61.5 a\nNA 63 b\n"


def archive_of(files, package="book"):
    """A source package. A file's content may be a `TarInfo`'s type and link instead of bytes."""
    stored = io.BytesIO()
    with tarfile.open(fileobj=stored, mode="w:gz") as archive:
        for name, content in {f"{package}/DESCRIPTION": b"Package: book\n", **files}.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                (member.type, member.linkname), content = content, b""
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return stored.getvalue()


BOOK = archive_of(
    {
        "book/R/code.R": b"stop()",
        "book/data/bundle.RData": WORKSPACE,
        "book/data/Heights.txt": HEIGHTS,
        "book/data/prices.csv.gz": gzip.compress(b"item;price\ntea;1.5\n"),
        "book/data/Prestige.tab": b"a b\n1 2\n",
        "book/data/datalist": b"bundle",
    }
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        content = self.server.files.get(self.path)
        if content is None:
            self.send_error(404)
            return
        self.send_response(200)
        if self.server.states_size:
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: self.server.cut] if self.path.endswith(".tar.gz") else content)

    def log_message(self, *parts):
        pass


class Mirror(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.cut, self.states_size = {}, None, True

    def offer(self, archive, package="book", fields=""):
        listing = f"Package: other\nVersion: 1\nDepends: R,\n  stats\n\nPackage: {package}\nVersion: 1.0-2\n{fields}"
        self.files["/src/contrib/PACKAGES.gz"] = gzip.compress(listing.encode())
        self.files[f"/src/contrib/{package}_1.0-2.tar.gz"] = archive


@pytest.fixture
def home():
    return index.installed_folder().parent


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Mirror() as server:
        server.offer(BOOK, fields=f"MD5sum: {hashlib.md5(BOOK).hexdigest()}\n")
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def files_under(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_only_the_data_is_kept_and_in_the_files_as_they_came(mirror, home):
    install_packages("book", repos=mirror.url)
    kept = files_under(home / "packages" / "book")
    assert sorted(kept) == ["Heights.txt", "Prestige.tab", "bundle.RData", "index.json", "prices.csv.gz"]
    assert (kept["bundle.RData"], kept["Heights.txt"]) == (WORKSPACE, HEIGHTS)
    assert os.listdir(home / "packages") == ["book"]


def test_data_finds_what_was_installed(mirror):
    with pytest.raises(ValueError, match=r"install_packages\('book'\)"):
        data("Heights", package="book")
    r.install_packages(r.c("book"), repos=mirror.url + "/")
    assert data("Heights", package="book")["kind"].cat.categories.tolist() == ["a", "b"]
    assert [r.class_(column) for column in r.each(r.data("Heights"))] == ["integer", "numeric", "factor"]
    assert data("prices").loc[1].tolist() == ["tea", 1.5]
    assert data("named", package="book").to_dict() == {"a": 1, "b": 2}
    assert "block" in data("bundle", package="book")
    assert index.columns_of("Heights", "book") == ["mother", "daughter", "kind"]
    assert "Heights" in data()["Item"].tolist()


def test_an_installation_does_not_change_what_a_bare_name_gives(mirror):
    install_packages("book", repos=mirror.url)
    assert (data("Prestige").shape, data("Prestige", package="book").shape) == ((102, 6), (1, 2))


def test_a_name_in_two_installed_packages_needs_its_package(mirror):
    for package in ("one", "two"):
        mirror.offer(archive_of({f"{package}/data/Heights.txt": HEIGHTS}, package), package)
        install_packages(package, repos=mirror.url)
    with pytest.raises(ValueError, match="'one', 'two' each have"):
        data("Heights")


def test_a_local_archive_adds_to_a_bundled_package_and_can_be_replaced(tmp_path):
    for content in (HEIGHTS, b"x\n1\n"):
        (tmp_path / "any.tar.gz").write_bytes(archive_of({"ISLR2/data/Khan.txt": content}, "ISLR2"))
        install_packages(tmp_path / "any.tar.gz", repos=None)
        assert index.columns_of("Khan", "ISLR2") == content.decode().splitlines()[0].split()
    assert data("Auto", package="ISLR2").shape == (392, 9)


def test_a_plain_list_is_read_and_its_newest_general_version_is_taken(mirror):
    versions = ["0.9", "1.0-2", "0.10", "2.0\r\nPath: 9.9.9/Recommended"]
    del mirror.files["/src/contrib/PACKAGES.gz"]
    mirror.files["/src/contrib/PACKAGES"] = "".join(f"Package: book\r\nVersion: {v}\r\n\r\n" for v in versions).encode()
    install_packages("book", repos=mirror.url)
    assert index.installed_packages() == ["book"]


def test_nothing_is_written_elsewhere_whatever_the_paths_say(mirror, tmp_path):
    outside = str(tmp_path / "outside.txt")
    files = dict.fromkeys([outside, "../outside.txt", "book/data/../../../outside.txt", "book/data/a/b.txt"], HEIGHTS)
    files |= dict.fromkeys(["book/data/..\\outside.txt", "book/data/C:x.txt", "book/data/con.txt"], HEIGHTS)
    files |= {"book/data/link.txt": (tarfile.SYMTYPE, outside), "book/data/hard.txt": (tarfile.LNKTYPE, outside)}
    mirror.offer(archive_of({**files, "book/data/made.R": b"x <- 1", "book/data/Heights.txt": HEIGHTS}))
    with pytest.warns(UserWarning, match="left out.*made.R"):
        install_packages("book", repos=mirror.url)
    written = sorted(name for name, content in files_under(tmp_path).items() if content)
    assert written == ["home/packages/book/Heights.txt", "home/packages/book/index.json"]


def test_one_unreadable_file_does_not_cost_the_others(mirror):
    mirror.offer(archive_of({"book/data/bad.rda": b"nothing", "book/data/Heights.txt": HEIGHTS}))
    with pytest.warns(UserWarning, match="bad.rda is left out"):
        install_packages("book", repos=mirror.url)
    assert index.names_in("book") == ["Heights"]


@pytest.mark.parametrize(
    ("archive", "fields", "cut", "states_size", "error", "words"),
    [
        (BOOK, "", 300, True, ConnectionError, "broke off"),
        (BOOK, "", 300, False, ValueError, "cut short"),
        (BOOK, "", -4, False, ValueError, "cut short"),
        (BOOK, "MD5sum: 00", None, True, ConnectionError, "checksum"),
        (BOOK, "File: absent.tar.gz", None, True, FileNotFoundError, "absent.tar.gz"),
        (b"<html>", "", None, True, ValueError, "no .tar.gz"),
        (archive_of({}), "", None, True, ValueError, "has no data"),
        (archive_of({"else/data/x.txt": HEIGHTS}, "else"), "", None, True, ValueError, "holds the package 'else'"),
        (archive_of({"else/data/x.txt": HEIGHTS}), "", None, True, ValueError, "no R source package"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_leaves_the_package_as_it_was(mirror, home, archive, fields, cut, states_size, error, words):
    install_packages("book", repos=mirror.url)
    before = files_under(home)
    mirror.offer(archive, fields=fields)
    mirror.cut, mirror.states_size = cut, states_size
    with pytest.raises(error, match=words):
        install_packages("book", repos=mirror.url)
    assert files_under(home) == before


@pytest.mark.parametrize("states_size", [True, False])
@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [(mirrors, "DOWNLOAD_LIMIT", 500), (archives, "UNPACKED_LIMIT", 5000), (archives, "MEMBER_LIMIT", 3)],
)
def test_what_passes_a_limit_is_refused(mirror, monkeypatch, module, limit, value, states_size):
    monkeypatch.setattr(module, limit, value)
    mirror.states_size = states_size
    with pytest.raises(ValueError, match=f"limit of {value:,}"):
        install_packages("book", repos=mirror.url)
    assert index.installed_packages() == []


def test_a_folder_of_the_users_own_is_never_replaced(mirror, home):
    (home / "packages" / "book").mkdir(parents=True)
    with pytest.raises(ValueError, match="in the way"):
        install_packages("book", repos=mirror.url)


def test_progress_is_reported(mirror, monkeypatch):
    amounts = []
    monkeypatch.setattr(Progress, "advance", lambda self, amount: amounts.append(amount))
    install_packages("book", repos=mirror.url)
    assert sum(amounts) == sum(map(len, mirror.files.values()))


def test_bad_requests_are_named(mirror):
    for pkgs, repos, words in [
        ("Book", mirror.url, "did you mean 'book'"),
        ("../book", mirror.url, "neither the name"),
        ("book", mirror.url + "/elsewhere", "no repository"),
        ("book", None, "repos must be"),
    ]:
        with pytest.raises(ValueError, match=words):
            install_packages(pkgs, repos=repos)
    with pytest.raises(TypeError, match="pkgs must be"):
        install_packages(3, repos=mirror.url)


def test_a_table_is_read_from_its_url(mirror):
    mirror.files["/t.csv.gz"] = gzip.compress(b"a,b\n1,2\n")
    assert read_csv(mirror.url + "/t.csv.gz").loc[1].tolist() == [1, 2]
