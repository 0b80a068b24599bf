import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile

import pytest
import zstandard

from flakymine.readers import limits
from tests.readers.files import (
    issue,
    json_lines,
    mail,
    mbox,
    numbers,
    read,
    read_bytes,
    tarred,
    zipped,
)

COMPRESSORS = {
    "gzip": gzip.compress,
    "bzip2": lambda data: bz2.compress(data, 1),
    "xz": lambda data: lzma.compress(data, preset=0),
    "zstd": zstandard.compress,
}
PACKERS = {
    **COMPRESSORS,
    "twice": lambda data: gzip.compress(gzip.compress(data)),
    "tar": lambda data: tarred({"m": data}),
    "tar.gz": lambda data: gzip.compress(tarred({"m": data})),
    "zip": lambda data: zipped({"m": data}),
    "stored zip": lambda data: zipped({"m": data}, zipfile.ZIP_STORED),
    "gz in zip in tar": lambda data: tarred({"z": zipped({"m": gzip.compress(data)})}),
}


@pytest.fixture(scope="module")
def many_issues():
    noise = random.Random(1)
    return json_lines(*(issue(number, noise.randbytes(2000).hex()) for number in range(1, 101)))


@pytest.mark.parametrize("packer", PACKERS)
def test_every_container(tmp_path, packer):
    messages, problems = read_bytes(tmp_path, PACKERS[packer](mbox([1, 2])))
    assert (numbers(messages), problems) == ([1, 2], [])


@pytest.mark.parametrize("packer", [*COMPRESSORS, "tar"])
def test_joined_files(tmp_path, packer):
    messages, problems = read_bytes(tmp_path, b"".join(PACKERS[packer](mbox([n])) for n in (1, 2)))
    assert (numbers(messages), problems) == ([1, 2], [])


@pytest.mark.parametrize("packer", PACKERS)
def test_a_cut_gives_what_precedes_it_and_one_problem(tmp_path, packer, many_issues):
    packed = PACKERS[packer](many_issues)
    messages, [problem] = read_bytes(tmp_path, packed[: len(packed) * 3 // 4])
    # These two unpack whole blocks only.
    least = 45 if packer in ("bzip2", "zstd") else 72
    assert least <= len(messages) < 80
    assert numbers(messages) == list(range(1, len(messages) + 1))
    assert "cut short" in problem.reason


@pytest.mark.parametrize("pack", [zipped, tarred, lambda members: gzip.compress(tarred(members))])
def test_an_archive_cut_anywhere_gives_one_problem(tmp_path, pack):
    packed = pack({f"{n}.json": json_lines(issue(n)) for n in (1, 2, 3)})
    end = 3 * 2 * tarfile.BLOCKSIZE if pack is tarred else len(packed)
    counts = []
    for size in range(tarfile.BLOCKSIZE if pack is tarred else 4, end, 16):
        messages, [problem] = read_bytes(tmp_path, packed[:size])
        assert "cut short" in problem.reason
        counts.append(len(messages))
    assert counts == sorted(counts)
    assert counts[-1] == 3


def test_a_cut_mail_is_kept_and_marked(tmp_path):
    [message], [problem] = read_bytes(tmp_path, gzip.compress(mail(1), 0)[:-15])
    assert message.truncated
    assert problem.reason == "the gzip data is cut short"


def test_a_wrong_checksum_is_reported(tmp_path):
    packed = gzip.compress(tarred({"m": mail(1)}))
    _, [problem] = read_bytes(tmp_path, packed[:-8] + bytes(4) + packed[-4:])
    assert "damaged" in problem.reason


def test_a_damaged_tar_header_is_not_taken_for_the_end(tmp_path):
    packed = tarred({"first": mail(1), "second": mail(2)}).replace(b"second", b"broken")
    messages, [problem] = read_bytes(tmp_path, packed)
    assert numbers(messages) == [1]
    assert "damaged" in problem.reason


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_members(tmp_path, pack):
    members = {
        "./a.eml": mail(1),
        "bad.gz": gzip.compress(mbox([9]))[:20],
        "../outside.eml": mail(2),
        "Maildir/.Lists/cur/3": mail(3),
        "__MACOSX/._a.eml": b"\0\5",
        ".state/seen.json": b"{}",
    }
    (tmp_path / "in").mkdir()
    messages, [problem] = read_bytes(tmp_path / "in", pack(members))
    assert numbers(messages) == [1, 2, 3]
    assert problem.source == f"{tmp_path}/in/input!bad.gz"
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["in", "input"]


@pytest.mark.parametrize("layout", [tarfile.USTAR_FORMAT, tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_long_names_folders_and_links_among_plain_members(tmp_path, layout):
    names = ["a.eml", f"{'deep/' * 25}b.eml", "café.eml", "d" * 100]
    (tmp_path / "link").symlink_to("a.eml")
    with tarfile.open(tmp_path / "mail.tar", "w", format=layout) as archive:
        for number, name in enumerate(names):
            info = tarfile.TarInfo(name)
            info.size = len(mail(number))
            archive.addfile(info, io.BytesIO(mail(number)))
            archive.add(tmp_path, "folder", recursive=False)
            archive.add(tmp_path / "link", "link")
    messages, problems = read(tmp_path / "mail.tar")
    assert [message.sources[0].partition("!")[2] for message in messages] == names
    assert (numbers(messages), problems) == ([0, 1, 2, 3], [])


def test_an_encrypted_member_is_named(tmp_path):
    packed = bytearray(zipped({"secret": mail(1), "open": mail(2)}))
    packed[packed.index(b"PK\1\2") + 8] |= 1
    messages, [problem] = read_bytes(tmp_path, packed)
    assert numbers(messages) == [2]
    assert "encrypted" in problem.reason


def test_an_empty_archive_is_no_quiet_zero(tmp_path):
    assert "no files" in read_bytes(tmp_path, zipped({}))[1][0].reason


def test_the_limit_on_layers(tmp_path):
    packed = mail(1)
    for _ in range(limits.MAX_CONTAINER_DEPTH):
        packed = gzip.compress(packed)
    assert numbers(read_bytes(tmp_path, packed)[0]) == [1]
    assert "layers deep" in read_bytes(tmp_path, gzip.compress(packed))[1][0].reason


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_the_limit_on_expansion_holds_for_all_members_together(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 1 << 20)
    blanks = gzip.compress(b"[]" + b" " * 500_000)
    _, [problem] = read_bytes(tmp_path, gzip.compress(pack({str(n): blanks for n in range(20)})))
    assert "times its size" in problem.reason
