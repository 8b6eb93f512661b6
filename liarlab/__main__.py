from liarlab.cli import main

raise SystemExit(main())
