// A pod as a whole document, for policies and webhooks, which read more of it than berth decodes.
#pragma once

#include "admission/draft.h"
#include "base/editable.h"

namespace berth::admission {

// As its controller, or the user, sends it. Its source must have a tree.
Editable sent_pod(const NewPod& pod);

// With what the built-in steps have done to the draft, which was made from this document.
Editable mutated_pod(Editable pod, const PodDraft& draft);

Editable container_document(const Container& container);
Editable labels_document(const Labels& labels);
Editable owner_references(const OwnerReference& owner);

}  // namespace berth::admission
