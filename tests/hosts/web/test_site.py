"""What the build writes."""

import configparser
import gzip
import json
import re
from xml.etree import ElementTree

import pytest

from tests.checkout import ROOT
from tests.hosts.web.hosting import ADDRESS, WEB
from xlinest import XlinestError
from xlinest.functions import FUNCTIONS
from xlinest.hosts.web.site import write_site


def test_the_whole_site_is_at_most_12_mb_gzipped(site):
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in site.rglob("*") if path.is_file()) <= 12e6


def test_the_manifest_points_at_files_of_the_site_and_keeps_names_bare(site):
    elements = list(ElementTree.parse(site / "manifest.xml").iter())
    addresses = [value for one in elements if "//" in (value := one.get("DefaultValue", ""))]
    assert addresses and all((site / address.removeprefix(ADDRESS)).is_file() for address in addresses)
    assert {one.get("resid") for one in elements} <= {one.get("id") for one in elements}
    assert not [one for one in elements if one.tag.endswith("Namespace")]
    assert re.fullmatch(
        r"[1-9]\d*(\.\d+){3}", next(one.text for one in elements if one.tag.endswith("Version"))
    )


def test_the_metadata_and_the_help_have_every_function(site):
    described = json.loads((site / "functions.json").read_text())["functions"]
    assert {one["name"]: [given["name"] for given in one["parameters"]] for one in described} == {
        name: [one.name for one in function.parameters] for name, function in FUNCTIONS.items()
    }
    page = (site / "help.html").read_text(encoding="utf-8")
    assert all(f'id="{one["helpUrl"].removeprefix(ADDRESS + "help.html#")}"' in page for one in described)
    assert "<th>weights</th>" in page


@pytest.mark.parametrize("address", ["http://example.com/", "example.com", "https://example.com/?a=b"])
def test_an_address_that_excel_would_refuse_is_refused(address, tmp_path):
    with pytest.raises(XlinestError, match="Expected an address such as https"):
        write_site(tmp_path, address)


def test_the_browser_gets_every_dependency_of_the_core():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    needed, given = (
        set(re.findall(r"(?m)^[\w-]+", text))
        for text in (setup["options"]["install_requires"], (WEB / "requirements.txt").read_text())
    )
    assert needed - given == {"scipy", "xlwings", "pyopenvba", "tabulate", "tqdm"}


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (WEB / "package-lock.json").read_text()
