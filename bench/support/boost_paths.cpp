#include "support/boost_paths.h"

#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>

#include <cmath>
#include <limits>
#include <vector>

namespace {

using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, double,
                                                 boost::no_property, tlr_cell, uint32_t>;
constexpr double unreached = std::numeric_limits<double>::infinity();

/* Boost.Graph stops a search only by an exception. */
struct Arrived {};

class Visitor : public boost::default_astar_visitor {
  public:
    Visitor(tlr_cell to, std::vector<tlr_cell> *list) : goal(to), touched(list) {
    }
    void discover_vertex(tlr_cell cell, const Graph & /*graph*/) const {
        touched->push_back(cell);
    }
    void examine_vertex(tlr_cell cell, const Graph & /*graph*/) const {
        if (cell == goal) throw Arrived();
    }

  private:
    tlr_cell goal;
    std::vector<tlr_cell> *touched;
};

bool is_open(const tlr_world *world, tlr_cell cell) {
    return (tlr_world_blocks(world, cell) & TLR_BLOCKS_MOVE) == 0;
}

Graph graph_of(const tlr_world *world) {
    const tlr_surface *surface = tlr_world_surface(world);
    std::vector<std::pair<tlr_cell, tlr_cell>> edges;
    std::vector<double> lengths;
    auto add = [&](tlr_cell from, tlr_cell to, double length) {
        if (!is_open(world, to)) return;
        edges.emplace_back(from, to);
        lengths.push_back(length * tlr_world_cost(world, to));
    };
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        uint32_t degree = is_open(world, cell) ? tlr_surface_degree(surface, cell) : 0;
        for (uint32_t slot = 0; slot < degree; slot++) {
            tlr_cell side = tlr_surface_step(surface, cell, slot).cell;
            tlr_cell next_side = tlr_surface_step(surface, cell, (slot + 1) % degree).cell;
            add(cell, side, 1);
            if (is_open(world, side) && is_open(world, next_side)) {
                add(cell, tlr_surface_diagonal(surface, cell, slot).cell, std::sqrt(2.0));
            }
        }
    }
    return {boost::edges_are_sorted, edges.begin(), edges.end(), lengths.begin(),
            tlr_world_cell_count(world)};
}

} // namespace

struct bench_boost {
    Graph graph;
    uint32_t width;
    std::vector<double> lengths, estimates;
    std::vector<boost::default_color_type> colours;
    std::vector<tlr_cell> parents, touched, path;
};

template <typename Estimate>
static double search(bench_boost *peer, tlr_cell from, tlr_cell to, Estimate estimate) {
    peer->lengths[from] = 0;
    peer->estimates[from] = estimate(from);
    double length = -1;
    try {
        boost::astar_search_no_init(peer->graph, from, estimate, Visitor(to, &peer->touched),
                                    peer->parents.data(), peer->estimates.data(),
                                    peer->lengths.data(), get(boost::edge_bundle, peer->graph),
                                    peer->colours.data(), get(boost::vertex_index, peer->graph),
                                    std::less<>(), std::plus<>(), unreached, 0.0);
    } catch (const Arrived &) {
        length = peer->lengths[to];
        peer->path.assign(1, to);
        while (peer->path.back() != from) peer->path.push_back(peer->parents[peer->path.back()]);
    }
    for (tlr_cell cell : peer->touched) {
        peer->lengths[cell] = unreached;
        peer->colours[cell] = boost::white_color;
    }
    peer->touched.clear();
    return length;
}

bench_boost *bench_boost_create(const tlr_world *world) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    auto *peer = new bench_boost();
    peer->graph = graph_of(world);
    peer->width = static_cast<uint32_t>(info->width);
    peer->lengths.assign(info->cell_count, unreached);
    peer->estimates.assign(info->cell_count, unreached);
    peer->colours.assign(info->cell_count, boost::white_color);
    peer->parents.resize(info->cell_count);
    return peer;
}

void bench_boost_destroy(bench_boost *peer) {
    delete peer;
}

double bench_boost_path(bench_boost *peer, tlr_cell from, tlr_cell to, bench_estimate estimate,
                        void *context) {
    if (estimate != nullptr) {
        return search(peer, from, to, [=](tlr_cell cell) { return estimate(context, cell, to); });
    }
    uint32_t width = peer->width;
    auto goal_x = static_cast<int>(to % width), goal_y = static_cast<int>(to / width);
    return search(peer, from, to, [=](tlr_cell cell) {
        int across = std::abs(static_cast<int>(cell % width) - goal_x);
        int down = std::abs(static_cast<int>(cell / width) - goal_y);
        return std::max(across, down) + (std::sqrt(2.0) - 1) * std::min(across, down);
    });
}
