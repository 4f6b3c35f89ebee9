"""The extensions that a pattern inherits from its parent.

A step that could follow the parent can also follow the pattern, wherever both extend the same
embedding of the parent and take different items. No edge of the data is looked at.

Whether two embeddings meet is close to a coin toss, so the first pass finds that out without
branching. Many joins end there.
"""

from graphdb_fas.jit import inline, step
from graphdb_fas.mining.embeddings import put, put_similarity
from graphdb_fas.mining.records import NEEDS_EMBEDDINGS, NONE, Data, Lists


@step
def index_by_parent(lists: Lists, start: int, stop: int, parents: int) -> None:
    """Make the pattern's embeddings findable from their parents, which start at row `parents`."""
    for row in range(stop - 1, start - 1, -1):
        lists.first_child[lists.embeddings[row].parent - parents] = row


@step
def forget_index(lists: Lists, start: int, stop: int, parents: int) -> None:
    for row in range(start, stop):
        lists.first_child[lists.embeddings[row].parent - parents] = 0


@step
def may_repeat(data: Data, lists: Lists, start: int, stop: int, spare_graphs: int) -> bool:
    """Whether all but `spare_graphs` have a parent with two ways to take the last step."""
    graph, parent, is_missing = NONE, NONE, False
    for row in range(start, stop):
        embedding = lists.embeddings[row]
        is_next_graph = embedding.graph != graph
        spare_graphs -= is_next_graph & is_missing
        if spare_graphs < 0:
            return False
        is_alone = (embedding.parent != parent) & (data.next_twin[embedding.takes] == NONE)
        is_missing = (is_missing | is_next_graph) & is_alone
        graph, parent = embedding.graph, embedding.parent
    return spare_graphs >= is_missing


@step
def find_partners(lists: Lists, start: int, stop: int, parents: int) -> tuple[int, int]:
    """List a sibling's rows that share a parent with the pattern. Counts them, and their graphs."""
    partners, graphs, counted_graph = 0, 0, NONE
    for row in range(start, stop):
        embedding = lists.embeddings[row]
        graph, meets = embedding.graph, lists.first_child[embedding.parent - parents] != 0
        lists.partners[partners] = row
        partners += meets
        graphs += meets & (graph != counted_graph)
        counted_graph = graph if meets else counted_graph
    return partners, graphs


@step
def join(data: Data, lists: Lists, partners: int, own_stop: int, parents: int, top: int) -> int:
    """Add each partner's step to the embeddings that it meets. Returns the new top, or a status."""
    embeddings, index = lists.embeddings, 0
    while index < partners:
        row = lists.partners[index]
        parent = embeddings[row].parent
        own = int(lists.first_child[parent - parents])
        if own + 1 == own_stop or embeddings[own + 1].parent != parent:
            if top == len(embeddings):
                return NEEDS_EMBEDDINGS
            top += _put_both(data, lists, own, row, top)
            index += 1
            continue
        # The result must be sorted by parent, so each own row takes all these partners in turn.
        run = 1
        while index + run < partners and embeddings[lists.partners[index + run]].parent == parent:
            run += 1
        while own < own_stop and embeddings[own].parent == parent:
            if top + run > len(embeddings):
                return NEEDS_EMBEDDINGS
            taken = 0
            while taken < run:
                top += _put_both(data, lists, own, row + taken, top)
                taken += 1
            own += 1
        index += run
    return top


@inline
def _put_both(data: Data, lists: Lists, own: int, sibling_row: int, top: int) -> bool:
    """Write an embedding with the sibling's step added. Says whether it is a true one."""
    sibling = lists.embeddings[sibling_row]
    item = sibling.takes
    if item == lists.embeddings[own].takes:
        item = data.next_twin[item]
    put(lists, top, own, sibling.graph, item, sibling.half_edge)
    fits: bool = item != NONE
    if data.approximate:
        put_similarity(lists, top, own, lists.similarities[sibling_row].factor)
        fits &= lists.similarities[top].product >= data.least_similarity
    return fits
