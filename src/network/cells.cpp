#include "network/cells.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "core/radix_sort.h"

namespace duase {
namespace {

constexpr std::size_t kEventsPerBucket = 1 << 15;
constexpr std::size_t kEventsPerTask = 1 << 16;
constexpr std::size_t kMostChunks = 256;
constexpr std::size_t kShortBucket = 48;

void check_positions(const CodedColumn& column, int size) {
  const auto is_outside = [size](int position) { return position < 0 || position > size; };
  if (std::any_of(column.positions, column.positions + column.levels, is_outside)) refuse_codes();
}

void check_runs(const Events& events) {
  double last = 0;
  for (std::size_t run = 0; run < events.runs; ++run) {
    if (!(events.run_ends[run] >= last)) refuse_codes();
    last = events.run_ends[run];
  }
  if (events.run_ends != nullptr && last != static_cast<double>(events.count)) refuse_codes();
}

void insertion_sort(std::uint64_t* keys, double* weights, std::size_t count) {
  for (std::size_t next = 1; next < count; ++next) {
    for (std::size_t at = next; at > 0 && keys[at] < keys[at - 1]; --at) {
      std::swap(keys[at], keys[at - 1]);
      if (weights != nullptr) std::swap(weights[at], weights[at - 1]);
    }
  }
}

// Adding in increasing order makes the rounding independent of the order of the events.
double ordered_sum(double* begin, double* end) {
  if (end - begin > 2) std::sort(begin, end);
  const double sum = std::accumulate(begin, end, 0.0);
  if (!std::isfinite(sum)) {
    throw Error("The weights of one edge add up to more than a number can hold. Scale them down.");
  }
  return sum;
}

}  // namespace

struct CellTable::Scratch {
  std::vector<std::uint64_t> keys;
  std::vector<double> weights;
};

CellTable::CellTable(const Events& events, Executor& executor)
    : slices_(events.shape.slices()), receiver_bits_(bits_for(events.shape.receivers)) {
  const Shape& shape = events.shape;
  if (slices_ == 0 || shape.senders < 1 || (events.mirror && shape.senders != shape.receivers)) {
    refuse_codes();
  }
  check_positions(events.from, shape.senders);
  check_positions(events.to, shape.receivers);
  check_positions(events.layer, shape.layers);
  check_positions(events.time, shape.times);
  check_runs(events);

  const std::size_t wanted_stripes = 1 + events.count / kEventsPerBucket / slices_;
  sender_bits_ = bits_for(divide_up(shape.senders, wanted_stripes));
  stripes_ = (static_cast<std::size_t>(shape.senders - 1) >> sender_bits_) + 1;
  fill_buckets(events, executor);

  cell_starts_.assign(buckets() + 1, 0);
  std::atomic<bool> weighted{false};
  executor.for_ranges({0.5, 0.9}, buckets(), buckets_per_task(),
                      [&](std::size_t begin, std::size_t end) {
                        Scratch scratch;
                        for (std::size_t bucket = begin; bucket < end; ++bucket) {
                          sort_bucket(bucket, scratch, executor);
                          if (add_up_bucket(bucket))
                            weighted.store(true, std::memory_order_relaxed);
                        }
                      });
  weighted_ = weighted;
  std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
}

std::size_t CellTable::buckets_per_task() const {
  return 1 + buckets() / (1 + key_starts_.back() / kEventsPerTask);
}

// Calls visit(bucket, key, event) for each cell that events [begin, end) add to.
template <typename Visit>
void CellTable::visit_cells(const Events& events, std::size_t begin, std::size_t end,
                            Visit visit) const {
  // Local copies stay in registers, as the visitor's stores cannot alias them.
  const Events local = events;
  const std::size_t stripes = stripes_;
  const unsigned sender_bits = sender_bits_;
  const unsigned receiver_bits = receiver_bits_;
  const std::uint64_t sender_mask = (std::uint64_t{1} << sender_bits) - 1;
  const double* const run_ends = local.run_ends;
  std::size_t run =
      std::upper_bound(run_ends, run_ends + local.runs, static_cast<double>(begin)) - run_ends;
  for (std::size_t event = begin; event < end; ++event) {
    if (run_ends == nullptr) {
      run = event;
    } else {
      while (run_ends[run] <= static_cast<double>(event)) ++run;
    }
    const int from = local.from.position(event);
    const int to = local.to.position(event);
    const int layer = local.layer.position(run);
    const int time = local.time.position(run);
    if (from < 0 || to < 0 || layer < 0 || time < 0 || (!local.loops && from == to)) continue;
    const std::size_t first_bucket = local.shape.slice(layer, time) * stripes;
    const auto add = [&](std::uint64_t sender, std::uint64_t receiver) {
      visit(first_bucket + (sender >> sender_bits),
            ((sender & sender_mask) << receiver_bits) | receiver, event);
    };
    add(from, to);
    if (local.mirror && from != to) add(to, from);
  }
}

// A counting sort, in which each chunk of events has its own place in every bucket.
void CellTable::fill_buckets(const Events& events, Executor& executor) {
  const std::size_t chunk_size =
      std::max({kEventsPerTask, 8 * buckets(), events.count / kMostChunks});
  std::vector<std::vector<std::size_t>> cursors(divide_up(events.count, chunk_size));
  executor.for_ranges(events.count, chunk_size, [&](std::size_t begin, std::size_t end) {
    cursors[begin / chunk_size].resize(buckets());
    std::size_t* const counts = cursors[begin / chunk_size].data();
    visit_cells(events, begin, end,
                [counts](std::size_t bucket, std::uint64_t, std::size_t) { ++counts[bucket]; });
  });

  key_starts_.assign(buckets() + 1, 0);
  std::size_t total = 0;
  for (std::size_t bucket = 0; bucket < buckets(); ++bucket) {
    for (auto& chunk : cursors) total += std::exchange(chunk[bucket], total);
    key_starts_[bucket + 1] = total;
  }

  keys_ = Buffer<std::uint64_t>(total);
  // Weights that are all 1 need not be carried through the sort.
  const double* const given = events.weights;
  if (given != nullptr &&
      std::any_of(given, given + events.count, [](double weight) { return weight != 1; })) {
    weights_ = Buffer<double>(total);
  }
  executor.for_ranges({0, 0.5}, events.count, chunk_size, [&](std::size_t begin, std::size_t end) {
    std::size_t* const next = cursors[begin / chunk_size].data();
    std::uint64_t* const keys = keys_.data();
    double* const weights = weights_.data();
    visit_cells(events, begin, end, [=](std::size_t bucket, std::uint64_t key, std::size_t event) {
      const std::size_t place = next[bucket]++;
      keys[place] = key;
      if (weights != nullptr) weights[place] = given[event];
    });
  });
}

void CellTable::sort_bucket(std::size_t bucket, Scratch& scratch, Executor& executor) {
  const std::size_t count = key_starts_[bucket + 1] - key_starts_[bucket];
  std::uint64_t* keys = keys_.data() + key_starts_[bucket];
  double* weights = weights_.data() != nullptr ? weights_.data() + key_starts_[bucket] : nullptr;
  if (std::is_sorted(keys, keys + count)) return;
  if (count <= kShortBucket) {
    insertion_sort(keys, weights, count);
    return;
  }

  if (scratch.keys.size() < count) {
    scratch.keys.resize(count);
    scratch.weights.resize(weights != nullptr ? count : 0);
  }
  std::uint64_t* other_keys = scratch.keys.data();
  double* other_weights = weights != nullptr ? scratch.weights.data() : nullptr;
  radix_sort(
      count, sender_bits_ + receiver_bits_, [&](std::size_t at) { return keys[at]; },
      [&](std::size_t at, std::size_t place) {
        other_keys[place] = keys[at];
        if (weights != nullptr) other_weights[place] = weights[at];
      },
      [&] {
        std::swap(keys, other_keys);
        std::swap(weights, other_weights);
        if (count > kEventsPerTask) executor.poll();
      });
  if (keys == scratch.keys.data()) {
    std::copy_n(keys, count, other_keys);
    if (weights != nullptr) std::copy_n(weights, count, other_weights);
  }
}

// Calls visit(begin, end) for each run of equal keys in a sorted bucket.
template <typename Visit>
void CellTable::visit_runs(std::size_t bucket, Visit visit) const {
  const std::uint64_t* const keys = keys_.data();
  const std::size_t stop = key_starts_[bucket + 1];
  for (std::size_t begin = key_starts_[bucket], end = begin; begin < stop; begin = end) {
    while (++end < stop && keys[end] == keys[begin]) {
    }
    visit(begin, end);
  }
}

// Counts the bucket's nonzero cells, and leaves each one's weight at the start of its run.
// Returns whether any weight is not 1.
bool CellTable::add_up_bucket(std::size_t bucket) {
  double* const weights = weights_.data();
  std::size_t cells = 0;
  bool weighted = false;
  visit_runs(bucket, [&](std::size_t begin, std::size_t end) {
    auto sum = static_cast<double>(end - begin);
    if (weights != nullptr) sum = weights[begin] = ordered_sum(weights + begin, weights + end);
    if (sum == 0) return;
    ++cells;
    if (sum != 1) weighted = true;
  });
  cell_starts_[bucket + 1] = cells;
  return weighted;
}

void CellTable::write(double* offsets, int* from, int* to, double* weights,
                      Executor& executor) const {
  for (std::size_t slice = 0; slice <= slices_; ++slice) {
    offsets[slice] = static_cast<double>(cell_starts_[slice * stripes_]);
  }
  const unsigned receiver_bits = receiver_bits_;
  const std::uint64_t receiver_mask = (std::uint64_t{1} << receiver_bits) - 1;
  executor.for_ranges(buckets(), buckets_per_task(), [&](std::size_t first, std::size_t last) {
    for (std::size_t bucket = first; bucket < last; ++bucket) {
      const std::size_t first_sender = ((bucket % stripes_) << sender_bits_) + 1;
      std::size_t cell = cell_starts_[bucket];
      visit_runs(bucket, [&](std::size_t begin, std::size_t end) {
        const double sum =
            weights_.data() != nullptr ? weights_[begin] : static_cast<double>(end - begin);
        if (sum == 0) return;
        from[cell] = static_cast<int>(first_sender + (keys_[begin] >> receiver_bits));
        to[cell] = static_cast<int>((keys_[begin] & receiver_mask) + 1);
        if (weights != nullptr) weights[cell] = sum;
        ++cell;
      });
    }
  });
}

}  // namespace duase
