assert(not package.loaded.has_run)
package.loaded.has_run = true
