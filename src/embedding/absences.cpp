#include "embedding/absences.h"

#include <algorithm>
#include <numeric>

namespace duase {
namespace {

constexpr std::size_t kSendersPerTask = 256;
// Each part of the senders has totals of its own for every time, so it must have many more gaps.
constexpr std::size_t kGapsPerTimeAndPart = 16;
constexpr std::size_t kMostParts = 8;

void add_to(double* sum, double sign, const double* terms, std::size_t size) {
  for (std::size_t index = 0; index < size; ++index) sum[index] += sign * terms[index];
}

}  // namespace

Absences::Absences(const Presence& senders, const ActiveSides& active)
    : away_{{0}, {}}, rows_of_sender_(senders.nodes()), columns_of_time_(active[kRight].blocks) {
  const ActiveSet& columns = active[kRight];
  for (std::size_t row = 0; row < active[kLeft].size(); ++row) {
    rows_of_sender_[active[kLeft].ids[row] % senders.nodes()].push_back(row);
  }
  for (int time = 0; time < columns.blocks; ++time) {
    Rows& own = columns_of_time_[time];
    own.resize(columns.block_end(time) - columns.block_begin(time));
    std::iota(own.begin(), own.end(), columns.block_begin(time));
  }
  for (std::size_t node = 0; node < senders.nodes(); ++node) {
    const auto add_gap = [&](int begin, int end) {
      if (!rows_of_sender_[node].empty() && columns.starts[begin] < columns.starts[end]) {
        away_.stays.push_back({begin, end});
      }
    };
    int since = 0;
    for (const Stay& stay : senders.of(node)) {
      add_gap(since, stay.begin);
      since = stay.end;
    }
    add_gap(since, columns.blocks);
    away_.starts.push_back(away_.stays.size());
  }
}

void Absences::sum_onto(Side side, std::size_t size, const Add& add, const Use& use,
                        Executor& executor) const {
  side == kLeft ? sum_onto_senders(size, add, use, executor)
                : sum_onto_times(size, add, use, executor);
}

void Absences::sum_onto_senders(std::size_t size, const Add& add, const Use& use,
                                Executor& executor) const {
  const std::size_t times = columns_of_time_.size();
  std::vector<double> before(size * (times + 1));
  executor.for_each(
      times, [&](std::size_t time) { add(columns_of_time_[time], &before[size * (time + 1)]); });
  for (std::size_t index = size; index < before.size(); ++index) {
    before[index] += before[index - size];
  }
  executor.for_ranges(away_.nodes(), kSendersPerTask, [&](std::size_t begin, std::size_t end) {
    std::vector<double> total(size);
    for (std::size_t node = begin; node < end; ++node) {
      if (rows_of_sender_[node].empty()) continue;
      std::fill(total.begin(), total.end(), 0.0);
      for (const Stay& gap : away_.of(node)) {
        add_to(total.data(), 1, &before[size * gap.end], size);
        add_to(total.data(), -1, &before[size * gap.begin], size);
      }
      use(rows_of_sender_[node], total.data());
    }
  });
}

void Absences::sum_onto_times(std::size_t size, const Add& add, const Use& use,
                              Executor& executor) const {
  const std::size_t times = columns_of_time_.size();
  const std::size_t parts =
      std::clamp<std::size_t>(away_.stays.size() / (kGapsPerTimeAndPart * times), 1, kMostParts);
  std::vector<std::vector<double>> steps(parts, std::vector<double>(size * (times + 1)));
  executor.for_each(parts, [&](std::size_t part) {
    std::vector<double> own(size);
    const std::size_t end = away_.nodes() * (part + 1) / parts;
    for (std::size_t node = away_.nodes() * part / parts; node < end; ++node) {
      if (node % kSendersPerTask == 0) executor.poll();
      if (away_.starts[node] == away_.starts[node + 1]) continue;
      std::fill(own.begin(), own.end(), 0.0);
      add(rows_of_sender_[node], own.data());
      for (const Stay& gap : away_.of(node)) {
        add_to(&steps[part][size * gap.begin], 1, own.data(), size);
        add_to(&steps[part][size * gap.end], -1, own.data(), size);
      }
    }
  });
  std::vector<double>& totals = steps[0];
  for (std::size_t part = 1; part < parts; ++part) {
    add_to(totals.data(), 1, steps[part].data(), totals.size());
  }
  for (std::size_t index = size; index < totals.size(); ++index) {
    totals[index] += totals[index - size];
  }
  executor.for_each(times,
                    [&](std::size_t time) { use(columns_of_time_[time], &totals[size * time]); });
}

}  // namespace duase
