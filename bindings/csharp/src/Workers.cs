using System.Runtime.InteropServices;

namespace Tilelore;

/// <summary>
/// The threads that run batches. They start with the first batch, and sleep between batches. The thread pool of
/// .NET is not used, because giving work to it makes garbage.
/// </summary>
internal static unsafe class Workers
{
    private static readonly RunDelegate RunInstance = Run;
    private static readonly object Lock = new();
    private static readonly SemaphoreSlim Started = new(0);
    private static readonly SemaphoreSlim Finished = new(0);
    private static int threadCount;
    private static int nextIndex;
    private static IntPtr currentTask;
    private static void* currentWork;

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate void RunDelegate(void* context, IntPtr task, void* work, uint count);

    public static tlr_jobs Describe(bool isParallel)
    {
        tlr_jobs jobs;
        Interop.CheckDefaults(Native.tlr_jobs_init(&jobs, (nuint)sizeof(tlr_jobs)));
        if (!isParallel) return jobs;
        lock (Lock)
        {
            for (; threadCount + 1 < Math.Min(Environment.ProcessorCount, Constants.MaxWorkers); threadCount++)
            {
                new Thread(Serve) { IsBackground = true, Name = "Tilelore worker" }.Start();
            }
            jobs.workers = (uint)threadCount + 1;
        }
        jobs.run = Marshal.GetFunctionPointerForDelegate(RunInstance);
        return jobs;
    }

    [MonoPInvokeCallback(typeof(RunDelegate))]
    private static void Run(void* context, IntPtr task, void* work, uint count)
    {
        if (count < 2 || !Monitor.TryEnter(Lock))
        {
            // Another world's batch has the threads.
            for (uint index = 0; index < count; index++) RunTask(task, work, index);
            return;
        }
        (currentTask, nextIndex) = (task, 0);
        currentWork = work;
        Started.Release((int)count - 1);
        RunTask(task, work, 0);
        for (uint waiting = count - 1; waiting > 0;)
        {
            try
            {
                Finished.Wait();
                waiting--;
            }
            catch (ThreadInterruptedException)
            {
                // The other threads still use the batch, so this one must go on waiting.
            }
        }
        Monitor.Exit(Lock);
    }

    private static void Serve()
    {
        while (true)
        {
            Started.Wait();
            RunTask(currentTask, currentWork, (uint)Interlocked.Increment(ref nextIndex));
            Finished.Release();
        }
    }

    private static void RunTask(IntPtr task, void* work, uint index)
    {
        ((delegate* unmanaged[Cdecl]<void*, uint, void>)task)(work, index);
    }
}
