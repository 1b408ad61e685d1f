/* Many paths in one call, without the GIL, on as many threads as the caller asks for. */
#include "call.h"

/* ---- A pool of threads that lasts for one call ---- */

typedef struct helper {
    PyThread_type_lock start, done; /* Each is a binary semaphore. */
    tlr_task_fn task;               /* NULL tells the thread to end. */
    void *work;
    uint32_t index;
} helper;

typedef struct pool {
    helper *helpers;
    uint32_t count;
} pool;

static void serve(void *argument) {
    helper *self = argument;
    for (bool has_task = true; has_task;) {
        (void)PyThread_acquire_lock(self->start, WAIT_LOCK);
        has_task = self->task != NULL;
        if (has_task) self->task(self->work, self->index);
        PyThread_release_lock(self->done);
    }
}

static PyThread_type_lock new_semaphore(void) {
    PyThread_type_lock lock = PyThread_allocate_lock();
    if (lock) (void)PyThread_acquire_lock(lock, NOWAIT_LOCK);
    return lock;
}

static void free_semaphores(const helper *each) {
    if (each->start) PyThread_free_lock(each->start);
    if (each->done) PyThread_free_lock(each->done);
}

/* If the system refuses a thread, the pool is smaller, and the answers are the same. */
static void start_pool(pool *threads, uint32_t wanted) {
    for (; threads->count < wanted; threads->count++) {
        helper *each = &threads->helpers[threads->count];
        *each = (helper){.start = new_semaphore(), .done = new_semaphore()};
        if (each->start && each->done &&
            PyThread_start_new_thread(serve, each) != (unsigned long)-1)
            continue;
        free_semaphores(each);
        return;
    }
}

static void run_helpers(const pool *threads, tlr_task_fn task, void *work, uint32_t count) {
    uint32_t helpers = count - 1 < threads->count ? count - 1 : threads->count;
    for (uint32_t i = 0; i < helpers; i++) {
        helper *each = &threads->helpers[i];
        each->task = task, each->work = work, each->index = i;
        PyThread_release_lock(each->start);
    }
    for (uint32_t i = helpers; task && i < count; i++) task(work, i);
    for (uint32_t i = 0; i < helpers; i++)
        (void)PyThread_acquire_lock(threads->helpers[i].done, WAIT_LOCK);
}

static void end_pool(const pool *threads) {
    run_helpers(threads, NULL, NULL, threads->count + 1);
    for (uint32_t i = 0; i < threads->count; i++) free_semaphores(&threads->helpers[i]);
}

static void run_jobs(void *context, tlr_task_fn task, void *work, uint32_t count) {
    if (count) run_helpers(((const py_space *)context)->pool, task, work, count);
}

/* ---- The batch ---- */

typedef struct batch_call {
    py_call *call;
    py_rules *rules;
    const tlr_path_request *requests;
    uint32_t workers;
    PyObject *result; /* A list of paths, or an array of costs. */
    double *costs;
} batch_call;

/* The world keeps its batch, so that the workers' queries stay warm from call to call. */
static bool prepare_batch(py_space *space, uint32_t workers) {
    if (space->batch && space->batch_workers == workers) return true;
    tlr_jobs jobs;
    (void)tlr_jobs_init(&jobs, sizeof jobs);
    jobs.workers = workers, jobs.run = run_jobs, jobs.context = space;
    tlr_error error = {0};
    tlr_batch_destroy(space->batch);
    space->batch = NULL;
    space->batch_workers = workers;
    tlr_status status = tlr_batch_create(space->world, &jobs, &space->batch, &error);
    return status >= 0 || py_fail(status, error.message);
}

static bool run_slice(const batch_call *job, size_t first, size_t count) {
    py_space *space = job->call->space;
    const tlr_path_answers *answers = NULL;
    PyThreadState *state = py_release_gil(job->call);
    tlr_status found =
        tlr_mover_cache_get(space->movers, &job->rules->mover, &job->rules->options.mover);
    tlr_status status =
        found < 0 ? found : tlr_find_paths(space->batch, job->requests + first, count, &answers);
    py_take_gil(state);
    if (status < 0 || PyErr_Occurred())
        return py_fail(status,
                       found < 0 ? tlr_world_error(space->world) : tlr_batch_error(space->batch));
    for (size_t i = 0; i < count; i++) {
        if (job->costs) {
            job->costs[first + i] = tlr_cost_to_steps(answers->paths[i]->cost);
            continue;
        }
        PyObject *path =
            py_copy_record(space, &py_type_path, answers->paths[i], answers->statuses[i]);
        bool is_added = path && PyList_Append(job->result, path) == 0;
        Py_XDECREF(path);
        if (!is_added) return false;
    }
    return PyErr_CheckSignals() == 0;
}

/* The mover is looked up before each slice, because that is when the cache builds its index. */
static bool run_slices(const batch_call *job) {
    enum { FIRST_SLICE = 32, LARGEST_SLICE = 1024 };
    size_t total = py_length(job->requests), each = FIRST_SLICE;
    for (size_t first = 0; first < total;) {
        size_t count = each * job->workers < total - first ? each * job->workers : total - first;
        if (!run_slice(job, first, count)) return false;
        first += count;
        if (each < LARGEST_SLICE) each *= 2;
    }
    return true;
}

static bool run_batch(batch_call *job, bool keeps_cells) {
    py_call *call = job->call;
    if (call->has_callback) job->workers = 1;
    if (!py_enter(call, ACCESS_EDIT) || !prepare_batch(call->space, job->workers)) return false;
    pool threads = {py_allocate(call, job->workers, sizeof(helper)), 0};
    if (!threads.helpers) return false;
    py_shape shape = py_list_shape(py_length(job->requests));
    job->result = keeps_cells ? PyList_New(0)
                              : py_new_array(py_imports.empty, &py_type_double, shape, &job->costs);
    if (!py_keep(call, job->result)) return false;
    call->space->pool = &threads;
    start_pool(&threads, job->workers - 1);
    bool is_done = run_slices(job);
    end_pool(&threads);
    call->space->pool = NULL;
    return is_done;
}

static PyObject *find_paths(const char *method, bool keeps_cells, PY_PARAMETERS) {
    const py_signature signature = {method, 2, 2, 3, (const char *[]){"starts", "ends", "workers"}};
    py_call call;
    py_rules rules;
    PyObject *given[3];
    py_begin(&call, (py_handle *)self, NULL);
    py_start_rules(&call, &rules);
    /* A path's cost does not depend on its look or its list of cells. */
    if (!keeps_cells) rules.options.look = TLR_LOOK_ANY, rules.options.turning_points = true;
    batch_call job = {.call = &call, .rules = &rules, .workers = 1};
    const py_options options[] = {{&py_type_rules, &rules}, {0}};
    bool is_done =
        py_sort_arguments(&call, &signature, args, given_count, names, given) &&
        (!names || py_read_keywords(&call, &signature, args + given_count, names, options)) &&
        (!given[2] || py_read(&call, "workers", &py_type_uint32, given[2], &job.workers)) &&
        (job.requests = py_read_requests(&call, given[0], given[1], &rules, NULL)) &&
        run_batch(&job, keeps_cells);
    return py_end(&call, is_done ? Py_NewRef(job.result) : NULL);
}

PyObject *py_find_paths(PY_PARAMETERS) {
    return find_paths("find_paths", true, self, args, given_count, names);
}

PyObject *py_find_path_costs(PY_PARAMETERS) {
    return find_paths("find_path_costs", false, self, args, given_count, names);
}
