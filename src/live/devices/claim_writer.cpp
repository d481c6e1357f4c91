#include "live/devices/claim_writer.h"

#include "client/backoff.h"
#include "client/server_json.h"
#include "client/wire.h"

namespace berth::live {
namespace {

// The watch usually settles a doubt before the first.
constexpr Duration kFirstClaimFence = std::chrono::milliseconds(500);
constexpr Duration kLongestBetweenClaimFences = std::chrono::seconds(4);

// Whether the reply proves that the claim no longer has the version. A write can succeed by changing nothing.
bool is_superseded(const ResourceClaim& claim, const Reply& reply) {
  if (!reply.ok())
    return reply.status == kStatusConflict || (reply.status == kStatusNotFound && !claim.meta.uid.empty());
  const Value written = parse_server_json(reply.body).value_or(Value());
  return written["metadata"]["resourceVersion"].text() != claim.meta.resource_version;
}

}  // namespace

void ClaimWriter::send(ResourceClaimPtr claim, ClaimWrite write, AllocationPtr allocation) {
  const ObjectKey key = claim->meta.key();
  assert(!is_writing(key));
  if (allocation) cache_.count_write(key, *allocation, 1);
  writes_[key] = {++last_write_, std::move(claim), std::move(allocation),
                  write.request.path.ends_with("/status")};
  perform(key, last_write_, std::move(write),
          [this](Write& same, const Reply& reply) { take_reply(same, reply); });
}

ClaimWriter::Write* ClaimWriter::find(const ObjectKey& claim, uint64_t id) {
  Write* write = lookup(writes_, claim);
  return write != nullptr && write->id == id ? write : nullptr;
}

void ClaimWriter::call(const ObjectKey& claim, uint64_t id, Request request, OnWritten on_reply) {
  dispatcher_.submit(
      Urgency::Binding,
      [this, claim, id, kept = std::move(request)] {
        return find(claim, id) != nullptr ? std::optional(kept) : std::nullopt;
      },
      [this, claim, id, then = std::move(on_reply)](const Reply& reply) {
        if (Write* write = find(claim, id)) then(*write, reply);
      });
}

void ClaimWriter::perform(const ObjectKey& claim, uint64_t id, ClaimWrite write, const OnWritten& on_reply) {
  if (!write.needs_claim()) return call(claim, id, std::move(write.request), on_reply);
  call(claim, id, {.path = object_path(Kind::ResourceClaim, claim), .accept = kProtobufType},
       [this, claim, id, kept = std::move(write), on_reply](Write& same, Reply reply) {
         Result<std::string> body = reply.ok() ? merge_protobuf(reply.body, kept.added_fields) : fail("");
         if (!body) {
           if (reply.ok()) reply = {.failure = body.error().cause};
           reply.copies_sent = 0;  // of the write
           return on_reply(same, reply);
         }
         Request request = kept.request;
         request.body = std::move(*body);
         call(claim, id, std::move(request), on_reply);
       });
}

void ClaimWriter::take_reply(Write& write, const Reply& reply) {
  const ObjectKey key = write.claim->meta.key();
  write.is_settled = is_superseded(*write.claim, reply);
  if (write.is_settled) return;
  if (reply.ok() || reply.had_no_effect() || !write.is_of_status) {
    end(key);
  } else {
    write.next_fence = std::make_unique<Timer>(loop_, [this, key, id = write.id] { fence(key, id); });
    write.next_fence->set_after(kFirstClaimFence);
  }
  callbacks_.failed(key, reply.ok() ? Reply{.failure = "the API server left the claim as it was"} : reply);
}

void ClaimWriter::fence(const ObjectKey& claim, uint64_t id) {
  perform(claim, id, fence_write(*find(claim, id)->claim), [](Write& write, const Reply& reply) {
    write.is_settled = is_superseded(*write.claim, reply);
    if (!write.is_settled)
      write.next_fence->set_after(backoff(++write.fences, kFirstClaimFence, kLongestBetweenClaimFences));
  });
}

void ClaimWriter::claim_changed(const ObjectKey& claim) {
  const Write* write = lookup(writes_, claim);
  const auto* stored = cache_.cluster().objects().find<ResourceClaim>(claim);
  if (write != nullptr &&
      (stored == nullptr || stored->meta.resource_version != write->claim->meta.resource_version))
    end(claim);
}

void ClaimWriter::end(const ObjectKey& claim) {
  const AllocationPtr allocation = writes_.at(claim).allocation;
  writes_.erase(claim);
  if (!allocation) return;
  cache_.count_write(claim, *allocation, -1);
  callbacks_.released();
}

bool ClaimWriter::is_settled() const {
  return std::ranges::all_of(
      writes_, [](const auto& entry) { return entry.second.is_settled || !entry.second.is_of_status; });
}

}  // namespace berth::live
