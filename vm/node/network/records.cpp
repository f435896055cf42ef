// The records in a name server's answer, as c-ares reads them. Each is an Array of its fields, which
// lib/internal/dns/records.js names.
#include <ares.h>
#include <arpa/inet.h>
#include <arpa/nameser.h>
#include <netdb.h>

#include <algorithm>
#include <vector>

#include "vm/node/network/network.h"

namespace weft::js::node {
namespace {

// Each reader gives a status.
struct Reader {
  template <class... Fields>
  void add(const Fields&... fields) {
    records.append(thread, array_of(thread, fields...));
  }

  Value text(const void* characters) const { return text(characters, std::string_view(static_cast<const char*>(characters)).size()); }
  Value text(const void* bytes, size_t count) const {
    return make_string(thread, std::string_view(static_cast<const char*>(bytes), count));
  }

  template <class Entry>
  int addresses(int (*parse)(const uint8_t*, int, hostent**, Entry*, int*), int family) {
    constexpr int kSmallestRecord = 12;
    int count = size / kSmallestRecord + 1;
    std::vector<Entry> entries(count);
    int status = parse(answer, size, nullptr, entries.data(), &count);
    for (int index = 0; status == ARES_SUCCESS && index < count; index++) {
      char host[INET6_ADDRSTRLEN] = "";
      inet_ntop(family, &entries[index], host, sizeof host);  // The address is its first field.
      add(text(host), static_cast<uint32_t>(entries[index].ttl));
    }
    return status;
  }

  // `parse` is given where to put a hostent, whose aliases are the names.
  int names(auto parse) {
    hostent* host = nullptr;
    int status = parse(&host);
    if (status != ARES_SUCCESS) return status;
    for (char** alias = host->h_aliases; *alias; alias++) add(text(*alias));
    ares_free_hostent(host);
    return status;
  }

  int canonical_name() {
    hostent* host = nullptr;
    int status = ares_parse_a_reply(answer, size, &host, nullptr, nullptr);
    if (status != ARES_SUCCESS) return status;
    if (host->h_aliases[0]) add(text(host->h_name));
    ares_free_hostent(host);
    return status;
  }

  template <class Reply>
  int each(int (*parse)(const uint8_t*, int, Reply**), auto read) {
    Reply* first = nullptr;
    int status = parse(answer, size, &first);
    if (status != ARES_SUCCESS) return status;
    if constexpr (requires { first->next; }) {
      for (const Reply* reply = first; reply; reply = reply->next) read(*reply);
    } else {
      read(*first);
    }
    ares_free_data(first);
    return status;
  }

  int read(int type) {
    constexpr int kCaa = 257;
    switch (type) {
      case ns_t_a: return addresses(ares_parse_a_reply, AF_INET);
      case ns_t_aaaa: return addresses(ares_parse_aaaa_reply, AF_INET6);
      case ns_t_cname: return canonical_name();
      case ns_t_ns: return names([&](hostent** host) { return ares_parse_ns_reply(answer, size, host); });
      case ns_t_ptr:
        return names([&](hostent** host) { return ares_parse_ptr_reply(answer, size, nullptr, 0, AF_INET, host); });
      case ns_t_mx: return each(ares_parse_mx_reply, [&](const auto& mx) { add(text(mx.host), mx.priority); });
      case ns_t_txt:
        return each(ares_parse_txt_reply_ext, [&](const auto& txt) { add(text(txt.txt, txt.length), txt.record_start != 0); });
      case ns_t_srv:
        return each(ares_parse_srv_reply, [&](const auto& srv) { add(text(srv.host), srv.port, srv.priority, srv.weight); });
      case ns_t_naptr:
        return each(ares_parse_naptr_reply, [&](const auto& rule) {
          add(text(rule.flags), text(rule.service), text(rule.regexp), text(rule.replacement), rule.order, rule.preference);
        });
      case ns_t_soa:
        return each(ares_parse_soa_reply, [&](const auto& soa) {
          add(text(soa.nsname), text(soa.hostmaster), soa.serial, soa.refresh, soa.retry, soa.expire, soa.minttl);
        });
      case kCaa:
        return each(ares_parse_caa_reply, [&](const auto& caa) {
          add(caa.critical, text(caa.property, caa.plength), text(caa.value, caa.length));
        });
      default: return ARES_ENOTIMP;
    }
  }

  Thread& thread;
  const uint8_t* answer;
  int size;
  Array& records;
};

// Those of one type, or else a status.
Value read_records(Thread& thread, Bytes answer, int type) {
  Array* records = Array::create(thread);
  int status = Reader{thread, answer.data(), static_cast<int>(answer.size()), *records}.read(type);
  if (status == ARES_SUCCESS && records->length == 0) status = ARES_ENODATA;
  return status == ARES_SUCCESS ? Value(records) : Value::integer(status);
}

constexpr Native kFunctions[] = {{"readRecords", bound<read_records>}};

}  // namespace

std::span<const Native> record_functions() { return kFunctions; }

}  // namespace weft::js::node
