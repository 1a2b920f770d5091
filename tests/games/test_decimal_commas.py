import pytest

import gameproof


def test_between_semicolons_a_bare_comma_may_mark_decimals(tmp_path):
    path = tmp_path / "game.csv"
    path.write_text(";C;D\nC;3,3;0,5\nD;5,0;1,1\n")
    with pytest.raises(gameproof.InputError, match="a decimal or a pair"):
        gameproof.nash(str(path))
    path.write_text(";C;D\nC;(3, 3);(0, 5)\nD;(5, 0);(1, 1)\n")
    assert gameproof.nash(str(path)).count == 1
