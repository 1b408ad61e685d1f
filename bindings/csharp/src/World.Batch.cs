namespace Tilelore;

// Many paths at once.
public sealed unsafe partial class World
{
    private const int FirstSlice = 32;
    private const int LargestSlice = 2048;

    /// <summary>
    /// Finds the path that <see cref="FindPath"/> would for each request, on all processors. If any request has a
    /// <see cref="PathOptions.StepCost"/>, the calling thread finds them all, so a delegate need not be thread-safe.
    /// </summary>
    /// <remarks>To make no garbage, pass an earlier result as <c>into</c>, which is filled again and returned.</remarks>
    public ResultList<CellPath> FindPaths(IReadOnlyList<PathRequest> requests, ResultList<CellPath>? into = null)
    {
        int count = Interop.Required(requests).Count;
        into ??= new();
        CellPath[] paths = into.Resize(count);
        for (int i = 0; i < count; i++) paths[i] ??= new();
        using var scope = Context.Enter(Access.Edit);
        // The cache builds an index only when it is asked for a mover, which happens between the slices.
        for (int start = 0, size = FirstSlice; start < count; start += size, size = Math.Min(2 * size, LargestSlice))
        {
            FindSlice(requests, start, Math.Min(size, count - start), paths);
        }
        return into;
    }

    private void FindSlice(IReadOnlyList<PathRequest> requests, int start, int count, CellPath[] paths)
    {
        CallContext call = Context;
        using var scope = call.Enter(Access.Edit);
        Keeper keeper = call.KeepUntilExit();
        tlr_path_request* raw = WriteRequests(requests, start, count);
        IntPtr batch = call.Batch(isParallel: !keeper.HasCallbacks);
        tlr_path_answers* answers = null;
        Status status = Native.tlr_find_paths(batch, raw, (nuint)count, &answers);
        if (call.Failed(status))
        {
            // The library counts the requests from the start of the slice.
            string message = call.Error(status, Native.tlr_batch_error(batch)).Message;
            if (answers == null || answers->count == 0) throw new TileloreException(status, message);
            int index = 0;
            while (index + 1 < count && answers->statuses[index] >= 0) index++;
            throw new TileloreException(status, $"request {start + index}{message.Substring(message.IndexOf(':'))}");
        }
        for (int i = 0; i < count; i++) paths[start + i].Read(answers->paths[i], call).Status = answers->statuses[i];
    }

    private tlr_path_request* WriteRequests(IReadOnlyList<PathRequest> requests, int start, int count)
    {
        tlr_path_request* raw = Context.Allocate<tlr_path_request>(count);
        PathOptions? last = null;
        for (int i = 0; i < count; i++)
        {
            PathRequest request = requests[start + i];
            PathOptions rules = request.Rules ?? Defaults<PathOptions>.Value;
            raw[i].from = Context.WriteCell(request.From);
            raw[i].to = Context.WriteCell(request.To);
            raw[i].rules = rules == last ? raw[i - 1].rules : Interop.WritePathOptions(rules, Context);
            last = rules;
        }
        return raw;
    }
}
