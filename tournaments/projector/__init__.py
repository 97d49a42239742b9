"""The view for a wall: how to join, the standings, the leader's board and the podium."""
