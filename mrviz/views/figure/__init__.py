"""The figure's scene: which chip is in which box at each step. mrviz/player draws it."""
