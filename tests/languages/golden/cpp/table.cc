#include "table.h"

namespace store {
namespace {
const char kQuery[] = R"sql(void Fake() { ")sql";
int Helper(int count = 1'000) { return ::abs(count); }
}  // namespace

template <typename Key>
void store::Table<Key>::Flush(Entry* entry, const std::vector<Entry>& all) {
  entry->flush();
  MutexLock lock(&mutex_);
  for (const auto& each : all) each.size();
  auto made = std::make_unique<Cache>(1, 2);
  made.get()->Clear();
  auto* writer = new log::Writer(this);
  writer->Add(Helper(), this->size());
  static_cast<Entry*>(raw_)->flush();
  cache_->Lookup<Entry>(1)->pin();
}

Table::~Table() try { Close(); } catch (...) {}

std::ostream& operator<<(std::ostream& out, const Table& table) { return out; }

TEST_F(TableTest, Flushes) {
  struct Counter : Observer {
    void Seen() override { count(); }
  };
  Table table;
  table.Flush();
}
}  // namespace store
