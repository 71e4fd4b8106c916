// A sparse unfolding is cut into tiles, which list their cells. One copy serves both products:
// threads take stripes of the output, so no two write to one place and every sum has a fixed order.
#include <algorithm>
#include <numeric>

#include "embedding/unfolding.h"

namespace duase {
namespace {

// More lanes would save few products, and would push the panels out of the cache.
constexpr int kLanes = kFewestLanes;
// Tiles are as tall as 16 bits allow, and as wide as fits the second-level cache.
constexpr std::size_t kTileRows = 1 << 16;
constexpr unsigned kMostColumnBits = 15;
constexpr unsigned kFewestColumnBits = 8;
// A thread's share of the third-level cache holds this many rows of a panel.
constexpr std::size_t kMostRowsTogether = 1 << 18;
constexpr std::size_t kStripesToShare = 8;
constexpr std::size_t kEdgesWorthAStripe = 1 << 14;
// With more, too few of the cells can be alone in their row of the long side to repay a search.
constexpr std::size_t kMostCellsPerLongRow = 2;

// Counted from the tile's corner.
struct Cell {
  std::uint16_t row;
  std::uint16_t column;

  std::size_t on(Side side) const { return side == kLeft ? row : column; }
};

// Cells read their source here and there, and each miss would stall on its own. Reading all of it
// in order first is three times as fast, if there are cells enough to use most of them.
// Processors drop prefetch hints that come this thick, so these are real loads.
inline void warm_cache(const volatile double* values, std::size_t count, std::size_t cells) {
  constexpr std::size_t kPerLine = 8;
  if (2 * cells * kPerLine < count) return;
  for (std::size_t index = 0; index < count; index += kPerLine) {
    [[maybe_unused]] const double value = values[index];
  }
}

template <Side kOnto, bool kWeighted>
DUASE_INLINE inline void multiply_cells(const Cell* cells, const double* weights, std::size_t begin,
                                        std::size_t end, const double* x, double* y) {
  const auto multiply_cell = [&](std::size_t index) DUASE_INLINE {
    const std::size_t row = cells[index].row;
    const std::size_t column = cells[index].column;
    Vector<kLanes> term;
    load(term, x + kLanes * (kOnto == kLeft ? column : row));
    if constexpr (kWeighted) term *= weights[index];
    add_to(y + kLanes * (kOnto == kLeft ? row : column), term);
  };
  // Neighbours often add to one row, and each would wait for the last. So several stretches of the
  // cells advance together.
  constexpr std::size_t kStretches = 4;
  // The processor does not fetch the cells far enough ahead by itself.
  constexpr std::size_t kCellsPerLine = 16;
  constexpr std::size_t kCellsAhead = 128;
  const std::size_t length = (end - begin) / (kStretches * kCellsPerLine) * kCellsPerLine;
  for (std::size_t first = begin; first < begin + length; first += kCellsPerLine) {
#pragma GCC unroll 4
    for (std::size_t stretch = 0; stretch < kStretches; ++stretch) {
      __builtin_prefetch(cells + std::min(end, first + stretch * length + kCellsAhead));
    }
#pragma GCC unroll 4
    for (std::size_t index = first; index < first + kCellsPerLine; ++index) {
#pragma GCC unroll 4
      for (std::size_t stretch = 0; stretch < kStretches; ++stretch) {
        multiply_cell(index + stretch * length);
      }
    }
  }
  begin += kStretches * length;
  for (; begin < end; ++begin) multiply_cell(begin);
}

// Each edge's column, if it takes a search to find. One time's searches stay within the cache.
std::vector<std::uint32_t> search_columns(const NetworkView& network, const ActiveSet& receivers,
                                          Executor& executor) {
  if (receivers.bucket_bits == 0) return {};
  std::vector<std::uint32_t> found(network.edges());
  for_each_block(network, executor, [&](Side side, int layer, int time) {
    if (side == kLeft) return;
    const BlockPositions columns = receivers.block_positions(time);
    const std::size_t slice = network.shape.slice(layer, time);
    const std::size_t end = network.end(slice);
    for (std::size_t edge = network.begin(slice); edge < end; ++edge) {
      found[edge] = static_cast<std::uint32_t>(columns[network.receiver(edge)]);
    }
  });
  return found;
}

struct SparseTile {
  std::array<std::size_t, 2> corner;
  Range cells;
};

struct Tiles {
  // Each stripe's first row or column, and the end of the last.
  std::array<std::vector<std::size_t>, 2> corners;
  std::vector<std::size_t> starts;  // of each tile's cells, row by row
  Buffer<Cell> cells;
  Buffer<double> weights;

  std::size_t stripes(Side side) const { return corners[side].size() - 1; }
  // Where a stripe of `side` crosses one of the other side.
  Range cells_of(Side side, std::size_t stripe, std::size_t across) const {
    if (side == kRight) std::swap(stripe, across);
    const std::size_t tile = stripe * stripes(kRight) + across;
    return {starts[tile], starts[tile + 1]};
  }

  // One task has all the tiles in a stripe of `side`.
  void for_each_tile(Side side, Executor& executor,
                     const std::function<void(const SparseTile&)>& visit) const {
    executor.for_each(stripes(side), [&](std::size_t stripe) {
      for (std::size_t across = 0; across < stripes(opposite(side)); ++across) {
        SparseTile tile{{}, cells_of(side, stripe, across)};
        tile.corner[side] = corners[side][stripe];
        tile.corner[opposite(side)] = corners[opposite(side)][across];
        visit(tile);
      }
    });
  }
};

class SparseUnfolding : public Unfolding {
 public:
  SparseUnfolding(const NetworkView& network, const ActiveSides& active, Executor& executor)
      : Unfolding(network, active) {
    make_room(all_, network.edges());
    choose_tile_size();
    for (const Side side : {kLeft, kRight}) {
      for (std::size_t corner = 0; corner < size(side); corner += tile_size_[side]) {
        all_.corners[side].push_back(corner);
      }
      all_.corners[side].push_back(size(side));
    }
    const std::size_t across = all_.stripes(kRight);
    const std::vector<std::uint32_t> searched = search_columns(network, active[kRight], executor);
    std::vector<std::size_t>& starts = all_.starts;
    starts.resize(all_.stripes(kLeft) * across + 1);
    executor.for_each(all_.stripes(kLeft), [&](std::size_t stripe) {
      std::vector<std::size_t> counts(across);
      visit_stripe(network, active, searched, stripe,
                   [&](std::size_t tile, Cell /*cell*/, std::size_t /*edge*/) { ++counts[tile]; });
      std::copy(counts.begin(), counts.end(), &starts[stripe * across + 1]);
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    executor.for_each(all_.stripes(kLeft), [&](std::size_t stripe) {
      std::vector<std::size_t> next(&starts[stripe * across], &starts[(stripe + 1) * across]);
      visit_stripe(network, active, searched, stripe,
                   [&](std::size_t tile, Cell cell, std::size_t edge) {
                     const std::size_t index = next[tile]++;
                     all_.cells[index] = cell;
                     if (network.weights != nullptr) all_.weights[index] = network.weights[edge];
                   });
    });
    if (cost() < kMostCellsPerLongRow * size(opposite(short_side())))
      set_lone_cells_aside(executor);
  }

  int lanes() const override { return kLanes; }

  void multiply(Side onto, const double* x, double* y, Executor& executor) const override {
    multiply_tiles(all_, onto, x, y, executor);
  }

  void multiply_twice(const double* x, double* between, double* y,
                      Executor& executor) const override {
    const Tiles& tiles = lone_squares_.empty() ? all_ : shared_;
    multiply_tiles(tiles, opposite(short_side()), x, between, executor);
    multiply_tiles(tiles, short_side(), between, y, executor);
    const double scale = magnitude();
    executor.for_ranges(lone_squares_.size(), kTileRows, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        Vector<kLanes> term;
        load(term, x + kLanes * row);
        add_to(y + kLanes * row, (term * scale) * lone_squares_[row]);
      }
    });
  }

 private:
  void make_room(Tiles& tiles, std::size_t cells) const {
    tiles.cells = Buffer<Cell>(cells);
    if (is_weighted()) tiles.weights = Buffer<double>(cells);
  }

  // A cell that is alone in its row of the long side adds only to the diagonal of the Gram matrix.
  void set_lone_cells_aside(Executor& executor) {
    const Side long_side = opposite(short_side());
    const std::vector<std::size_t>& corners = all_.corners[long_side];
    // For each row of that side: its cells, up to two, and its place among those that have two.
    std::vector<std::uint8_t> counts(size(long_side));
    const Buffer<std::uint16_t> places(counts.size());
    all_.for_each_tile(long_side, executor, [&](const SparseTile& tile) {
      std::uint8_t* const own = &counts[tile.corner[long_side]];
      for (std::size_t index = tile.cells.begin; index < tile.cells.end; ++index) {
        std::uint8_t& count = own[all_.cells[index].on(long_side)];
        count = count == 0 ? 1 : 2;
      }
    });
    const auto lone = static_cast<std::size_t>(std::count(counts.begin(), counts.end(), 1));
    if (2 * lone < counts.size()) return;

    make_room(shared_, cost() - lone);
    shared_.corners = all_.corners;
    for (std::size_t stripe = 0; stripe < all_.stripes(long_side); ++stripe) {
      std::size_t place = 0;
      for (std::size_t row = corners[stripe]; row < corners[stripe + 1]; ++row) {
        places[row] = static_cast<std::uint16_t>(place);
        place += counts[row] / 2;
      }
      shared_.corners[long_side][stripe + 1] = shared_.corners[long_side][stripe] + place;
    }
    lone_squares_.resize(size(short_side()));
    shared_.starts = {0};
    // One thread, which meets the tiles in the order in which they are stored.
    Executor serial(&executor);
    all_.for_each_tile(kLeft, serial, [&](const SparseTile& tile) {
      std::size_t next = shared_.starts.back();
      double* const squares = &lone_squares_[tile.corner[opposite(long_side)]];
      const double scale = 1 / magnitude();
      for (std::size_t index = tile.cells.begin; index < tile.cells.end; ++index) {
        Cell cell = all_.cells[index];
        const double weight = is_weighted() ? all_.weights[index] : 1;
        const std::size_t row = tile.corner[long_side] + cell.on(long_side);
        if (counts[row] == 1) {
          squares[cell.on(opposite(long_side))] += weight * (weight * scale);
          continue;
        }
        (long_side == kLeft ? cell.row : cell.column) = places[row];
        if (is_weighted()) shared_.weights[next] = weight;
        shared_.cells[next++] = cell;
      }
      shared_.starts.push_back(next);
    });
  }

  void multiply_tiles(const Tiles& tiles, Side onto, const double* x, double* y,
                      Executor& executor) const {
    const Side from = opposite(onto);
    const std::vector<std::size_t>& targets = tiles.corners[onto];
    const std::vector<std::size_t>& sources = tiles.corners[from];
    const std::size_t together = stripes_together(tiles, onto);
    executor.for_ranges(tiles.stripes(onto), together, [&](std::size_t first, std::size_t end) {
      std::fill(y + kLanes * targets[first], y + kLanes * targets[end], 0.0);
      for (std::size_t across = 0; across < tiles.stripes(from); ++across) {
        const auto cells_of = [&](std::size_t stripe) {
          return tiles.cells_of(onto, stripe, across);
        };
        const double* const source = x + kLanes * sources[across];
        // Rows are read in order, which the processor foresees unless they are far apart.
        if (onto == kLeft || together > 1) {
          std::size_t cells = 0;
          for (std::size_t stripe = first; stripe < end; ++stripe) cells += cells_of(stripe).size();
          warm_cache(source, kLanes * (sources[across + 1] - sources[across]), cells);
        }
        for (std::size_t stripe = first; stripe < end; ++stripe) {
          specialise(onto, [&](auto side, auto is_weighted) DUASE_INLINE {
            multiply_cells<side, is_weighted>(tiles.cells.data(), tiles.weights.data(),
                                              cells_of(stripe).begin, cells_of(stripe).end, source,
                                              y + kLanes * targets[stripe]);
          });
        }
      }
    });
  }

  // Where a tile has too few cells to repay the fetching of its source, the tiles of several
  // stripes share one fetch.
  std::size_t stripes_together(const Tiles& tiles, Side onto) const {
    const std::size_t cells_per_tile = 1 + tiles.starts.back() / (tiles.starts.size() - 1);
    const std::size_t worthwhile = divide_up(tile_size_[opposite(onto)] / 2 + 1, cells_per_tile);
    return std::max<std::size_t>(1, std::min({worthwhile, kMostRowsTogether / tile_size_[onto],
                                              tiles.stripes(onto) / kStripesToShare}));
  }

  void choose_tile_size() {
    const std::size_t shares =
        std::clamp<std::size_t>(cost() / kEdgesWorthAStripe, 1, kStripesToShare);
    // Stripes of rows are of one height, and a multiple of `shares` in number.
    tile_size_[kLeft] = divide_up(size(kLeft), shares * divide_up(size(kLeft), shares * kTileRows));
    while (column_bits_ > kFewestColumnBits && size(kRight) >> column_bits_ < shares / 2) {
      --column_bits_;
    }
    tile_size_[kRight] = std::size_t{1} << column_bits_;
  }

  // Calls visit(tile within the stripe, cell, edge) for the edges in a stripe of rows.
  template <typename Visit>
  void visit_stripe(const NetworkView& network, const ActiveSides& active,
                    const std::vector<std::uint32_t>& searched, std::size_t stripe,
                    const Visit& visit) const {
    const std::size_t first_row = all_.corners[kLeft][stripe];
    const std::size_t end_row = all_.corners[kLeft][stripe + 1];
    const std::size_t column_mask = tile_size_[kRight] - 1;
    const unsigned column_bits = column_bits_;
    const ActiveSet& senders = active[kLeft];
    const int* const from = network.from;
    for (int layer = senders.block(first_row); layer <= senders.block(end_row - 1); ++layer) {
      const BlockPositions rows = senders.block_positions(layer);
      for (int time = 0; time < network.shape.times; ++time) {
        const BlockPositions columns = active[kRight].block_positions(time);
        const std::size_t slice = network.shape.slice(layer, time);
        const auto first_edge_from = [&](std::size_t row) -> std::size_t {
          return std::partition_point(from + network.begin(slice), from + network.end(slice),
                                      [&](int sender) { return rows[sender - 1] < row; }) -
                 from;
        };
        const std::size_t end = first_edge_from(end_row);
        for (std::size_t edge = first_edge_from(first_row); edge < end; ++edge) {
          const std::size_t column =
              searched.empty() ? columns[network.receiver(edge)] : searched[edge];
          visit(column >> column_bits,
                Cell{static_cast<std::uint16_t>(rows[network.sender(edge)] - first_row),
                     static_cast<std::uint16_t>(column & column_mask)},
                edge);
        }
      }
    }
  }

  unsigned column_bits_ = kMostColumnBits;  // a tile's width is a power of two
  std::array<std::size_t, 2> tile_size_{};
  Tiles all_;
  // The cells that are not alone, with the long side cut down to their rows.
  Tiles shared_;
  // For each row of the short side, of its lone cells, over magnitude(). Empty if all_ is used.
  std::vector<double> lone_squares_;
};

}  // namespace

std::unique_ptr<Operator> sparse_unfolding(const NetworkView& network, const ActiveSides& active,
                                           Executor& executor) {
  return std::make_unique<SparseUnfolding>(network, active, executor);
}

}  // namespace duase
