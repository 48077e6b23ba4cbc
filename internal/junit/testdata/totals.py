"""Print the totals that junitparser counts in each report, as JSON lines.

Usage: totals.py SCHEMA REPORT...
A report whose name ends in -strict.xml must also pass the schema.
"""

import json
import sys

from junitparser import JUnitXml
from lxml import etree


def main() -> None:
    schema = etree.XMLSchema(etree.parse(sys.argv[1]))
    for path in sys.argv[2:]:
        if path.endswith("-strict.xml"):
            schema.assertValid(etree.parse(path))
        report = JUnitXml.fromfile(path)
        # Count the testcases, and ignore what the file claims.
        report.update_statistics()  # type: ignore[no-untyped-call]
        print(json.dumps({name: getattr(report, name) for name in ("tests", "failures", "errors", "skipped")}))


if __name__ == "__main__":
    main()
