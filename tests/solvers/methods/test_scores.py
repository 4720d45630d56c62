from hypothesis import given
from hypothesis import strategies as st

from tests.support.oracles import liking
from zermelo.store.values.scores import code_of, distance_of, one_ply_earlier, score_of

codes = st.integers(-(2**30), 2**30).filter(bool) | st.sampled_from([-1, 1])
results = st.tuples(codes, st.integers(0, 2**32 - 2)) | st.just((0, 0))


@given(results)
def test_a_score_holds_a_code_and_a_distance(result):
    code, distance = result
    score = score_of(code, distance)
    assert (code_of(score), distance_of(score)) == result
    assert score_of(-code, distance) == -score
    assert one_ply_earlier(score) == score_of(code, distance + 1)


@given(results, results)
def test_scores_are_ordered_as_the_first_player_likes_them(a, b):
    assert (score_of(*a) < score_of(*b)) == (liking(a) < liking(b))
