import sys

from mrviz.cli import main

sys.exit(main())
