#include "api/filters.h"
#include "api/identity/actions.h"
#include "api/table.h"
#include "identity/gating.h"

namespace keepstone {

Operation identity_operation() {
  return {
      .name = "identity",
      .summary = "Know you by voice and typing, and hold a stranger back",
      .details =
          "`enrol` keeps encrypted templates, `check` compares a sample with them, and `reset` "
          "erases them. Nothing is held back until `on` sets a passphrase. Each command then needs "
          "a level of trust, which fades with time: `present` weighs a sample, `unlock` restores "
          "it in full, and `lock` drops it. A recording can fool a voice check. Without a "
          "terminal, the passphrase comes from KEEPSTONE_IDENTITY_PASSPHRASE.",
      .examples = {{"identity enrol --voice one.wav two.wav --yes", ""},
                   {"identity check --voice now.wav", "Above zero, it is likelier you than not"},
                   {"identity on", "Turn gating on, or change its passphrase"},
                   {"identity revoke --job import", "No imports with nobody present"}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do; status unless given",
                      .place = Place::argument,
                      .choices = identity_actions()},
                     {.name = "more",
                      .type = Type::texts,
                      .placeholder = "FILE",
                      .about = "More recordings to enrol, after --voice",
                      .place = Place::argument,
                      .is_local_only = true},
                     {.name = "voice",
                      .type = Type::texts,
                      .placeholder = "FILE",
                      .about = "A recording of speech",
                      .is_local_only = true},
                     {"audio", Type::texts, "BASE64", "A recording itself, in place of a file"},
                     {"holds", Type::text, "MS", "How long keys were down, such as 84,91,103"},
                     {"gaps", Type::text, "MS", "The times from one key to the next"},
                     {"pauses", Type::text, "MS", "The times from one click to the next"},
                     {"passphrase", Type::text, "TEXT", "For a browser; a terminal asks for it"},
                     {.name = "job",
                      .placeholder = "JOB",
                      .about = "The scheduled work to grant or revoke",
                      .choices = kStandingJobs},
                     kYes,
                     kDryRun},
      .permission = Permission::owner,
      .target = Target::none,
      .takes_batches = true,
      .runs_with_faulty_settings = true,
      .handler = run_identity};
}

}  // namespace keepstone
