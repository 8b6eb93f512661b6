"""The variables by which a prober tells a lying server which process it is."""

LAUNCH = "LIARLAB_LAUNCH"  # counts restarts, from 0
CALLER = "LIARLAB_CALLER"  # who is asking, on stdio
# A lying server starts each of its remarks on stderr with this, so that an audit can repeat them.
NOTE = "liarlab lie: "
