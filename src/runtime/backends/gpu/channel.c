#include "channel.h"

#include <string.h>

#include "../../failure.h"
#include "../../modules.h"
#include "log.h"
#include "mailbox.h"

static bool reset_channel(struct stream *stream, struct channel *channel, struct problem *problem) {
    struct gpu *gpu = stream->gpu;
    if (!reserve_mailbox(gpu, &channel->failure, sizeof(struct hd_gpu_failure), problem)) return false;
    memset(channel->failure.on_host.start, 0, sizeof(struct hd_gpu_failure));
    if (!send_mailbox(stream, &channel->failure, sizeof(struct hd_gpu_failure), problem)) return false;
    struct hd_gpu_channel fresh = {.failure = end_for_kernels(&channel->failure)};
    channel->has_log = false;
    channel->is_ready = reserve_scratch(gpu, &channel->on_device, HD_DEVICE, sizeof fresh, problem) &&
                        upload(stream, channel->on_device.start, &fresh, sizeof fresh, problem);
    return channel->is_ready;
}

bool prepare_channel(struct stream *stream, struct channel *channel, bool prints, struct problem *problem) {
    if (!channel->is_ready && !reset_channel(stream, channel, problem)) return false;
    if (!prints) return true;
    struct hd_gpu_log log;
    if (!prepare_log(stream, &log, problem)) return false;
    char *place = channel->on_device.start + offsetof(struct hd_gpu_channel, log);
    if (!channel->has_log) channel->has_log = upload(stream, place, &log, sizeof log, problem);
    return channel->has_log;
}

bool fetch_reports(struct stream *stream, struct channel *channel, const struct launch *launch,
                   struct problem *problem) {
    bool can_fail = ((const struct hd_gpu_code *)launch->code)->sites;
    if (can_fail && !fetch_mailbox(stream, &channel->failure, sizeof(struct hd_gpu_failure), problem)) return false;
    return !(launch->kernel->flags & HD_KERNEL_PRINTS) || fetch_log(stream, problem);
}

bool has_failure(const struct channel *channel) {
    return channel->is_ready && ((const volatile struct hd_gpu_failure *)channel->failure.on_host.start)->kernel;
}

bool take_failure(const struct gpu *gpu, struct channel *channel, struct problem *problem) {
    const struct hd_gpu_failure *record = (const struct hd_gpu_failure *)channel->failure.on_host.start;
    const struct hd_gpu_code *code = code_for(record->kernel, gpu->driver->target);
    const struct hd_gpu_site *site = &code->sites[record->site];
    struct hd_failure failure = {.kind = site->kind, .text = site->text, .file = site->file, .line = site->line};
    memcpy(failure.index, record->index, sizeof failure.index);
    channel->is_ready = false;
    return (site->is_combining ? describe_combine_failure : describe_failure)(record->kernel, &failure, problem);
}
