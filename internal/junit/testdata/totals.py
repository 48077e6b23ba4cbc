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
        report.update_statistics()  # Count the testcases, and ignore what the file claims.
        print(json.dumps({name: getattr(report, name) for name in ("tests", "failures", "errors", "skipped")}))


if __name__ == "__main__":
    main()
