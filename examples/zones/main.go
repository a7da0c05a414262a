// Zones is a server that outgrows one process. Each zone has a world of its own, and
// hands the mobs that walk out of it to the next over NATS JetStream.
package main

import (
	"context"
	"errors"
	"expvar"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := serve(ctx, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, args []string) error {
	with := settings{frameEvery: step, saveEvery: 500 * time.Millisecond}
	flags := flag.NewFlagSet("zones", flag.ExitOnError)
	url := flags.String("nats", "", "the `URL` of a NATS server with JetStream, in place of an embedded one")
	replicas := flags.Int("replicas", 1, "how many servers of a NATS cluster keep each save and handover")
	data := flags.String("data", "data", "the `folder` of the embedded server")
	names := flags.String("zones", strings.Join(zoneNames, ","), "the zones that this process runs")
	address := flags.String("http", "127.0.0.1:8080", "the `address` that serves the stats")
	flags.IntVar(&with.mobs, "mobs", 100, "how many mobs a new zone starts with")
	flags.StringVar(&with.trees, "watch", "", "patch the zones with the trees in this `folder`, now and after each edit")
	_ = flags.Parse(args) // it exits on an error

	if *url == "" {
		embedded, err := startNATS(*data)
		if err != nil {
			return err
		}
		defer embedded.Shutdown()
		*url = embedded.ClientURL()
	}
	conn, err := nats.Connect(*url)
	if err != nil {
		return fmt.Errorf("connecting to NATS: %w", err)
	}
	defer conn.Close()
	js, err := jetstream.New(conn)
	if err != nil {
		return err
	}
	store, err := openStore(ctx, js, *replicas)
	if err != nil {
		return fmt.Errorf("setting up JetStream: %w", err)
	}
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	go func() { _ = http.Serve(listener, expvar.Handler()) }()
	log.Printf("NATS is at %s, and the stats are at http://%s/debug/vars", conn.ConnectedUrlRedacted(), listener.Addr())
	return runZones(ctx, store, strings.Split(*names, ","), with)
}

// runZones gives each zone a goroutine, and stops them all when one fails.
func runZones(ctx context.Context, store *store, names []string, with settings) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		group.Go(func() error {
			z, err := openZone(ctx, name, store, with)
			if err == nil {
				err = z.run(ctx, with)
			}
			if err != nil && !errors.Is(err, context.Canceled) {
				return fmt.Errorf("zone %q: %w", name, err)
			}
			return nil
		})
	}
	return group.Wait()
}

// startNATS starts a server on a free port of loopback.
func startNATS(folder string) (*server.Server, error) {
	embedded, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true,
		JetStream: true, StoreDir: folder, SyncAlways: true, MaxPayload: 8 << 20,
	})
	if err != nil {
		return nil, err
	}
	embedded.Start()
	if !embedded.ReadyForConnections(10 * time.Second) {
		embedded.Shutdown()
		return nil, fmt.Errorf("the embedded NATS server did not start in %s", folder)
	}
	return embedded, nil
}
