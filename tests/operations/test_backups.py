import os
import zipfile

import duckdb
import pytest


def every_view(site):
    """A sum's last digit depends on the order of its rows."""
    with duckdb.connect(site.root / "warehouse.duckdb", read_only=True) as connection:
        return {
            name: sorted(
                repr([f"{cell:.9g}" if isinstance(cell, float) else cell for cell in row])
                for row in connection.execute(f'from "{name}"').fetchall()
            )
            for (name,) in connection.execute("show tables").fetchall()
        }


@pytest.mark.trial
def test_a_restored_site_gives_the_same_answers_from_every_view(running, other_site, checkups):
    running.drop(checkups(100, first_id=1000, seed=1, labelled=0.8))
    running("run")
    running("backup", backup := running.root.parent / "backup.zip")
    other_site("restore", backup)
    assert every_view(other_site) == every_view(running)
    for name in ("worklists/infected.csv", "reports/latest.html", "riskward.toml"):
        assert (other_site.root / name).read_bytes() == (running.root / name).read_bytes()
    other_site("status")


@pytest.mark.trial
def test_restoring_over_a_damaged_site_loses_no_later_file(running, checkups, tmp_path):
    running("backup", tmp_path)
    [backup] = tmp_path.glob("site-*.zip")
    running.drop(checkups(5, first_id=1000, labelled=0))
    running("run")
    (running.root / ".riskward/working.duckdb").write_bytes(b"damaged")
    assert "riskward restore" in running("run", status=2)
    assert "--replace" in running("restore", backup, status=2)

    said = running("restore", backup, "--replace")
    assert "loads the 1 file" in said
    assert "Repeat any `mark`" in said
    assert running.value("select count(*) from clean_records") == 400
    # A change of settings cleans the restored text again.
    running.edit("hgb = {", "hgb = {range = [0, 300], ")
    running("run")
    assert running.value("select count(*) from current_risk") == 405


@pytest.mark.parametrize("damage", ["cut", "overwritten", "another zip"])
def test_a_damaged_backup_is_refused_and_changes_nothing(running, other_site, tmp_path, damage):
    backup = tmp_path / "backup.zip"
    running("backup", backup)
    data = bytearray(backup.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 100] = b"x" * 100
    backup.write_bytes(data[:-100] if damage == "cut" else data)
    if damage == "another zip":
        zipfile.ZipFile(backup, "w").close()
    assert "damaged" in other_site("restore", backup, status=2)
    assert not other_site.root.exists()


def test_a_damaged_site_is_not_backed_up(running):
    working = running.root / ".riskward/working.duckdb"
    [block] = running.column(
        "select max(block_id) from pragma_storage_info('scores') where column_name = 'risk'"
    )
    with working.open("r+b") as file:
        file.seek(3 * 4096 + block * 256 * 1024 + 100)
        file.write(b"bit rot")
    assert "riskward restore" in running("backup", status=2)


def test_a_backup_overwrites_nothing_and_the_sites_own_are_pruned(running, tmp_path):
    assert "exists" in running("backup", running.file("mine"), status=2)
    assert "no folder" in running("backup", tmp_path / "absent/backup.zip", status=2)
    running.set("retention", "backups = 2")
    newest = [running("backup") for _ in range(3)][-1]
    kept = running.names(".riskward/backups")
    assert len(kept) == 2
    assert any(name in newest for name in kept)


@pytest.mark.trial
def test_odd_names_of_files_and_folders_come_back_as_they_were(running, other_site, checkups):
    name = os.fsdecode("体检.csv".encode("gbk"))
    running.drop(checkups(5, first_id=1000), name)
    running.drop("who,what\n1,2\n", name.replace(".csv", "-2.csv"))
    running("run")
    running.drop(checkups(5, first_id=2000), name)
    running("backup", backup := running.root.parent / "which one?.zip")
    # DuckDB cannot write under such a folder.
    assert "Rename" in other_site("restore", backup, "--site", backup.with_suffix(""), status=2)
    other_site("restore", backup)
    for folder in ("inbox", ".riskward/archive", ".riskward/set-aside"):
        assert other_site.names(folder) == running.names(folder) != []
    names = ".riskward/file-names.json"
    assert (other_site.root / names).read_bytes() == (running.root / names).read_bytes()
    other_site("run")
    assert other_site.value("select count(*) from clean_records") == 410
